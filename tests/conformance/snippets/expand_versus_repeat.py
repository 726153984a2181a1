import torch
a = torch.tensor([[1], [2], [3]])
e, r = a.expand(-1, 4), a.repeat(1, 4)
for name, t in {"expand": e, "repeat": r}.items():
    print(f"{name:<8} shape={tuple(t.shape)} stride={t.stride()} shares={t.data_ptr() == a.data_ptr()}")
a[0, 0] = 9
print(e, r, sep='\n')
a.expand(2, 4)
