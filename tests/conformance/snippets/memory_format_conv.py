import torch
N, C, H, W = 2, 3, 4, 4
x = torch.empty(N, C, H, W).to(memory_format=torch.channels_last)
print(x.stride(), x.is_contiguous(memory_format=torch.channels_last), x.dim_order())
conv = torch.nn.Conv2d(3, 4, 3, padding=1).to(memory_format=torch.channels_last)
print(conv(x).stride())
