import torch
x = torch.tensor([[3, 1, 2], [9, 7, 8]])
v, i = x.sort(dim=-1)
print(torch.take_along_dim(x, i, dim=1), torch.empty_like(x).scatter_(1, i, v))
print(x.max(dim=1, keepdim=True), x.cummax(1).values, torch.searchsorted(v, torch.tensor([[2], [9]])))
