import torch
a, b = torch.tensor([1, 2, 3]), torch.tensor([4, 5, 6])
for fn in (torch.hstack, torch.vstack, torch.dstack, torch.column_stack):
    print(fn.__name__, fn((a, b)).shape)
print(torch.stack((a, b), dim=1).flatten(), torch.tensor_split(torch.arange(7), 3))
print(torch.atleast_2d(a).shape, torch.cartesian_prod(a[:2], b[:2]))
