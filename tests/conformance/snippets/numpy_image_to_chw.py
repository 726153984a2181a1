import numpy as np
import torch
img = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
print(img.strides, img.flags['C_CONTIGUOUS'])
chw = img[:, :, ::-1].transpose(2, 0, 1)
print(chw.strides)
t = torch.from_numpy(np.ascontiguousarray(chw)).float().div(255.0).unsqueeze(0)
print(t.shape, t.stride())
print((t[0].permute(1, 2, 0).numpy() * 255).round().astype(np.uint8)[0])
