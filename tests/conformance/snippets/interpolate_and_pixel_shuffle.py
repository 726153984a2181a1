import torch
import torch.nn.functional as F
x = torch.arange(1, 5, dtype=torch.float32).view(1, 1, 2, 2)
print(F.interpolate(x, scale_factor=2, mode='nearest'))
print(torch.nn.PixelShuffle(2)(x.view(1, 4, 1, 1)))
