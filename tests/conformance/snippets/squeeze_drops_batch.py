import torch
for batch in (2, 1):
    x = torch.zeros(batch, 1, 5)
    print(batch, x.squeeze().shape, x.squeeze(1).shape, torch.squeeze(x, (1, 2)).shape)
print(torch.tensor([3.]).squeeze().shape, torch.tensor(3.).unsqueeze(-1))
len(torch.tensor(3.))
