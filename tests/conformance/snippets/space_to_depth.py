import torch
x = torch.arange(16.).view(1, 1, 4, 4)
y = torch.cat([x[..., ::2, ::2], x[..., 1::2, ::2], x[..., ::2, 1::2], x[..., 1::2, 1::2]], 1)
print(y.shape, y[0, :, 0, 0], torch.nn.functional.pixel_unshuffle(x, 2)[0, :, 0, 0])
