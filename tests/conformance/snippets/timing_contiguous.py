import time
import torch
x = torch.randn(200, 300)
start = time.time()
y = x.t().contiguous()
elapsed = time.time() - start
print(y.shape, y.stride(), elapsed >= 0)
print(f"{y.element_size() * y.nelement() / 1024**2:.2f} MB")
