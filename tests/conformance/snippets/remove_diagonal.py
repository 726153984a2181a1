import torch
n = 4
sim = torch.arange(n * n).view(n, n)
print(sim[~torch.eye(n, dtype=torch.bool)].view(n, -1))
print(sim.flatten()[:-1].view(n - 1, n + 1)[:, 1:].flatten())
print(torch.cat([torch.diag(sim, 2), torch.diag(sim, -2)]))
