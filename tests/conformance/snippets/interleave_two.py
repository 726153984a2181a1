import torch
a, b = torch.zeros(2, 3), torch.ones(2, 3)
print(torch.stack((a, b), dim=2).view(2, 6))
c = a.new_empty(4, 3)
c[0::2], c[1::2] = a, b
print(c, a.tile((2, 1)).shape, b.repeat_interleave(torch.tensor([1, 2]), dim=0).shape)
torch.cat((a, b.t()))
