import torch
cache = torch.zeros((1, 6, 2), dtype=torch.float16)
pos = 0
for n in (3, 1):
    cache[:, pos : pos + n] = torch.full((1, n, 2), float(n))
    pos += n
    keys = cache[:, :pos]
    print(keys.shape, keys.is_contiguous(), keys.transpose(1, 2).stride())
cache.index_copy_(1, torch.tensor([5]), torch.ones(1, 1, 2).half())
print(cache[0].T)
