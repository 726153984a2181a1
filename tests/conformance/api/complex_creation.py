# Complex tensors that are made from a dtype, or from Python's numbers.
import torch

torch.manual_seed(0)
print(1 + 2j, -1j, 2.5j * 2j, complex(1, -2).conjugate(), abs(3 + 4j), (1 + 2j) / 2, 1j == 1j, type(1j), (1 + 2j).imag)
for z in (
    torch.zeros(2, dtype=torch.cfloat),
    torch.ones(2, 2, dtype=torch.complex128),
    torch.eye(2, dtype=torch.complex64),
    torch.full((2,), 1 - 1j),
    torch.randn(2, 3, dtype=torch.cfloat),
    torch.randn(3, 4, dtype=torch.cfloat)[0],
    torch.rand(2, dtype=torch.cdouble),
    torch.tensor([[1 + 2j, 3j], [4, 5.5]]),
    torch.tensor(1j),
    torch.tensor([1, 2], dtype=torch.complex64),
    torch.arange(6).view(2, 3).t().to(torch.cfloat),
    torch.exp(1j * torch.arange(3.0)),
    torch.arange(2) + 2j,
):
    print(z, z.dtype, z.stride(), torch.view_as_real(z).stride())
z = torch.tensor([1 + 2j, 3 - 1j])
print(z.conj(), z * z.conj(), z * 1j, 1j - z, z / 2, z[0].item(), z.tolist(), sep="\n")
print(torch.real(z), torch.imag(z), torch.angle(z), torch.conj(torch.ones(1)), torch.empty(2, dtype=z.dtype).shape)
