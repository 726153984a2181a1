import torch
def rotate_half(x):
    x1, x2 = x.chunk(2, dim=-1)
    return torch.cat((-x2, x1), dim=-1)
dim, n = 4, 3
inv_freq = 1.0 / (10000 ** (torch.arange(0, dim, 2).float() / dim))
freqs = torch.einsum("i,j->ij", torch.arange(n).float(), inv_freq)
emb = torch.cat((freqs, freqs), dim=-1)[None, None, :, :]
q = torch.ones(1, 2, n, dim)
print(q * emb.cos() + rotate_half(q) * emb.sin())
