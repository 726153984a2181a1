import torch
x = torch.arange(6).reshape(2, 3)
a, b = x
for i, col in enumerate(x.unbind(dim=1)):
    print(i, col, col.stride(), col.storage_offset())
a += 10
print(x, [t.shape for t in x.chunk(2, 1)], list(zip(*x.tolist())))
x.split([1, 1], dim=1)
