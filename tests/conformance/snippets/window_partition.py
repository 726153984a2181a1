import torch
def window_partition(x, window_size):
    B, H, W, C = x.shape
    x = x.view(B, H // window_size, window_size, W // window_size, window_size, C)
    return x.permute(0, 1, 3, 2, 4, 5).contiguous().view(-1, window_size, window_size, C)
x = torch.arange(16).view(1, 4, 4, 1)
print(window_partition(torch.roll(x, shifts=(-1, -1), dims=(1, 2)), 2).squeeze(-1))
coords = torch.stack(torch.meshgrid([torch.arange(2), torch.arange(2)], indexing="ij"))
flat = torch.flatten(coords, 1)
print((flat[:, :, None] - flat[:, None, :]).permute(1, 2, 0).sum(-1))
