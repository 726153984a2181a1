import torch
a = torch.tensor([[0., 0.], [3., 4.], [1., 1.]])
d = (a[:, None, :] - a[None, :, :]).pow(2).sum(-1).sqrt()
print(d)
print(torch.allclose(d, torch.cdist(a, a)))
print(d.fill_diagonal_(float('inf')).argmin(dim=1))
