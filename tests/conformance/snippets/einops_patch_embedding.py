import torch
from torch import nn
from einops import rearrange, repeat, reduce
from einops.layers.torch import Rearrange
torch.manual_seed(0)
to_patch = nn.Sequential(Rearrange('b c (h p1) (w p2) -> b (h w) (p1 p2 c)', p1=2, p2=2), nn.LayerNorm(12), nn.Linear(12, 4))
x = to_patch(torch.randn(2, 3, 4, 4))
cls = repeat(nn.Parameter(torch.randn(1, 1, 4)), '1 1 d -> b 1 d', b=2)
x = torch.cat((cls, x), dim=1)
q, k = map(lambda t: rearrange(t, 'b n (h d) -> b h n d', h=2), x.chunk(2, dim=-1))
print(q.shape, q.stride(), reduce(x, 'b n d -> b d', 'mean').detach())
print(to_patch)
