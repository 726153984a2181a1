import torch
torch.manual_seed(0)
heat = torch.rand(2, 3, 4)
flat = heat.view(2, -1).argmax(1)
rows = torch.div(flat, 4, rounding_mode='floor')
print(torch.stack([rows, flat % 4], -1), divmod(flat[0].item(), 4))
print(torch.unravel_index(flat, (3, 4)))
print(torch.where(heat[0] > 0.8), (heat > 0.8).nonzero().shape)
