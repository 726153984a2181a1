import torch
from einops import rearrange
v = torch.zeros(2, 3, 4, 5, 5)
a = v.permute(0, 2, 1, 3, 4).flatten(0, 1)
b = rearrange(v, 'b c t h w -> (b t) c h w')
print(a.shape == b.shape, b.unflatten(0, (2, -1)).stride())
rearrange(v, 'b (c k) t h w -> b c k t h w', k=2)
