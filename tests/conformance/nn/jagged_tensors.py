# Jagged nested tensors. PyTorch numbers their ragged sizes per process, so only this program makes any.
import torch

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

torch.manual_seed(0)
a, b = torch.arange(6.0).view(3, 2), torch.ones(1, 2)
from_values = torch.nested.nested_tensor_from_jagged

def jagged(sequences, **options):
    return torch.nested.nested_tensor(sequences, layout=torch.jagged, **options)

nt, tracked = jagged([a, b]), jagged([a, b], requires_grad=True)
print(nt, tracked, f"{nt}", nt.shape, nt.shape[1:], nt.size(0), nt.size(1), nt.dim(), nt.dtype, nt.layout, nt.is_nested, len(nt))
print(type(nt), isinstance(nt, torch.Tensor), nt.values(), nt.offsets(), nt.offsets().diff(), nt.lengths(), nt.numel())
print(nt.unbind(), nt[-1], nt[1].storage_offset(), nt[0, 1], list(nt), nt.size(1) == tracked.size(1))
print(tracked.values(), tracked.unbind(), tracked[0], tracked.to_padded_tensor(0))
nt[1].mul_(5)
attempt(
    lambda: nt.to_padded_tensor(0),
    lambda: torch.nested.to_padded_tensor(nt, -1.5, (2, 4, 2)),
    lambda: torch.nested.to_padded_tensor(nt, padding=0.0, output_size=(2, 2, 2)),
    lambda: nt.to_padded_tensor(),
    lambda: nt[2],
    lambda: nt.unbind(1),
    lambda: jagged([[1, 2], [3]]).to_padded_tensor(0),
    lambda: jagged([[1, 2], [3]], dtype=torch.float64).values(),
    lambda: jagged([a, a[:0]]).to_padded_tensor(7),
    lambda: jagged([]),
    lambda: jagged([a, b[0]]),
    lambda: jagged([a, b.long()]),
    lambda: jagged([a, torch.ones(1, 3)]),
    lambda: jagged([a[0, 0]]),
    lambda: torch.nested.as_nested_tensor([a, b], layout=torch.jagged),
    lambda: from_values(a, torch.tensor([0, 1, 3])).to_padded_tensor(0),
    lambda: from_values(a, torch.tensor([0, 1, 3]), max_seqlen=2).to_padded_tensor(0),
    lambda: from_values(nt.values() * 2, nt.offsets()),
    lambda: from_values(a, lengths=torch.tensor([1, 2])),
    lambda: from_values(a),
)
