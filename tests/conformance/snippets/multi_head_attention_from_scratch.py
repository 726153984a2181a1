import math
import torch
import torch.nn as nn
torch.manual_seed(0)
class MultiHeadAttention(nn.Module):
    def __init__(self, d_model: int, n_heads: int, dropout: float = 0.0):
        super(MultiHeadAttention, self).__init__()
        assert d_model % n_heads == 0, "d_model must be divisible by n_heads"
        self.d_k = d_model // n_heads
        self.h = n_heads
        self.linears = nn.ModuleList([nn.Linear(d_model, d_model) for _ in range(4)])
        self.dropout = nn.Dropout(p=dropout)
    def forward(self, q, k, v, mask=None):
        n = q.size(0)
        q, k, v = [l(x).view(n, -1, self.h, self.d_k).transpose(1, 2) for l, x in zip(self.linears, (q, k, v))]
        scores = torch.matmul(q, k.transpose(-2, -1)) / math.sqrt(self.d_k)
        if mask is not None:
            scores = scores.masked_fill(mask == 0, -1e9)
        attn = self.dropout(scores.softmax(dim=-1))
        x = (attn @ v).transpose(1, 2).contiguous().view(n, -1, self.h * self.d_k)
        return self.linears[-1](x), attn
m = MultiHeadAttention(8, 2)
x = torch.randn(2, 3, 8)
out, attn = m(x, x, x, torch.tril(torch.ones(3, 3)))
print(out.shape, attn[0, 0])
print(sum(p.numel() for p in m.parameters() if p.requires_grad))
