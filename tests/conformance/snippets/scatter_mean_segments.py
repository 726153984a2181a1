import torch
x = torch.arange(10.).view(5, 2)
lengths = torch.tensor([2, 3])
seg = torch.repeat_interleave(torch.arange(2), lengths)
print(torch.zeros(2, 2).index_add_(0, seg, x) / lengths[:, None])
print(torch.zeros(2, 2).scatter_reduce(0, seg[:, None].expand(-1, 2), x, reduce="amax"))
print(torch.bincount(seg), torch.diff(torch.tensor([0, 2, 5])))
