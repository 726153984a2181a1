import torch
nx, ny, na, no = 3, 2, 2, 5
p = torch.zeros(1, na * no, ny, nx)
p = p.view(1, na, no, ny, nx).permute(0, 1, 3, 4, 2).contiguous()
yv, xv = torch.meshgrid([torch.arange(ny), torch.arange(nx)], indexing='ij')
grid = torch.stack((xv, yv), 2).view((1, 1, ny, nx, 2)).float()
p[..., 0:2] = (p[..., 0:2].sigmoid() * 2. - 0.5 + grid) * 8
print(p.view(1, -1, no)[0, :4])
