import torch
x = torch.arange(12).view(3, 4)
zero_pad = torch.zeros((x.size(0), 1, *x.size()[2:]), device=x.device, dtype=x.dtype)
x_padded = torch.cat([zero_pad, x], dim=1).view(x.size(1) + 1, x.size(0))
print(x_padded[1:].view_as(x))
