# Can a pattern be a layer of a model?
import torch
from einops.layers.torch import Rearrange, Reduce
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(Rearrange("b c (h p) w -> b h (p w c)", p=2), nn.Linear(4, 3), Reduce("b n d -> b d", "mean"))
print(model)
print(model(torch.ones(2, 1, 4, 2)))
model(torch.ones(2, 1, 3, 2))
