# Determinants, inverses and norms, and the layouts of decompositions.
import numpy as np
import torch
from torch import linalg


def attempt(call, *args):
    try:
        print(call(*args))
    except (RuntimeError, ValueError) as error:
        print(type(error).__name__, error)


def layout(result):
    for part in result if isinstance(result, tuple) else [result]:
        print(tuple(part.shape), part.stride(), part.dtype, part.grad_fn and part.grad_fn.name(), part._base is None)


torch.manual_seed(0)
a = torch.tensor([[1.0, 2], [3, 4]], requires_grad=True)
batch = torch.randn(2, 3, 3)
for matrix in (a, batch, torch.eye(3) * 2):
    print(matrix.det(), torch.inverse(matrix), linalg.solve(matrix, torch.ones(matrix.shape[:-1])), sep="\n")
    layout((linalg.inv(matrix), linalg.solve(matrix, matrix[..., :2])))
    print(linalg.matrix_norm(matrix), linalg.matrix_norm(matrix, 1), linalg.matrix_norm(matrix, torch.inf))
print(linalg.norm(a, "fro"))
volume = torch.det(input=a)
volume.backward()
attempt(volume.backward)
print(a.grad.shape)
for bad in (torch.ones(2, 2), torch.ones(2, 3), torch.ones(2), torch.ones(2, 2, dtype=torch.long)):
    attempt(linalg.det, bad)
    attempt(linalg.inv, bad)
    attempt(linalg.solve, bad, torch.ones(2))

for matrix in (torch.randn(4, 2, requires_grad=True), torch.randn(2, 3, 5)):
    for decompose in (linalg.svd, torch.svd, linalg.svdvals, linalg.qr, linalg.pinv, linalg.matrix_rank):
        layout(decompose(matrix))
    layout(linalg.svd(matrix, full_matrices=False))
    layout(linalg.eigh(matrix @ matrix.mT))
print(type(linalg.svd(a)), torch.svd(a).V.shape)

print(torch.tensor([[1.0, 2], [2, 4]]).det(), np.linalg.det([[1, 2], [2, 4]]))
m = np.array([[1, 2], [3, 4]])
print(np.linalg.det(m), np.linalg.inv(m), np.linalg.solve(m, [5, 6]), np.linalg.inv(m).strides)
print(np.linalg.norm(m, 1), np.linalg.norm(m, np.inf), np.linalg.norm(m, "fro"), np.linalg.norm(m, 1, 0))
print([part.shape for part in np.linalg.svd(np.ones((2, 3)))], np.linalg.inv(m.astype(np.float32)).dtype)
for bad in (np.ones((2, 2)), np.ones((2, 3)), np.ones(2)):
    attempt(np.linalg.det, bad)
    attempt(np.linalg.inv, bad)
