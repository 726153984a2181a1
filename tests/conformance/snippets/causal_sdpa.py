import torch
import torch.nn.functional as F
torch.manual_seed(0)
q = k = v = torch.randn(1, 3, 2, 2).transpose(1, 2)
y = F.scaled_dot_product_attention(q, k, v, attn_mask=None, dropout_p=0.0, is_causal=True)
print(y.transpose(1, 2).contiguous().view(1, 3, 4))
