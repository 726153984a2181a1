import torch
B, T, C, H = 1, 2, 4, 2
qkv = torch.arange(B * T * 3 * C).view(B, T, 3 * C)
q, k, v = qkv.split(C, dim=2)
print(k.stride(), k.storage_offset())
q2, k2, v2 = qkv.reshape(B, T, 3, H, C // H).permute(2, 0, 3, 1, 4).unbind(0)
print(torch.equal(k.view(B, T, H, C // H).transpose(1, 2), k2))
print(f"{q2.shape=}, {q2.stride()=}")
