# Scaled dot products and multi-head attention, with masks.
import torch
import torch.nn as nn
import torch.nn.functional as F

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

def facts(t):
    flat = t.detach().flatten()
    return tuple(t.shape), t.stride(), type(t.grad_fn).__name__, flat[:3], flat[-2:]

torch.manual_seed(0)
q, k, v = [torch.randn(2, 2, 3, 4, requires_grad=True) for _ in range(3)]
keep = torch.ones(3, 3).tril().bool()
attend = F.scaled_dot_product_attention
attempt(
    lambda: facts(attend(q, k, v)),
    lambda: facts(attend(q, k, v, is_causal=True, scale=0.3)),
    lambda: facts(attend(q, k, v, attn_mask=keep.t())),
    lambda: facts(attend(q, k, v, attn_mask=torch.randn(3, 3))),
    lambda: facts(attend(q, k, v, attn_mask=keep.triu(1))),
    lambda: facts(attend(q[0], k[0], v[0])),
    lambda: facts(attend(q[0, 0], k[0, 0], v[0, 0])),
    lambda: facts(attend(q, k, v[..., :2])),
    lambda: facts(attend(q, k, v, dropout_p=0.5)),
    lambda: facts(attend(q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2))),
    lambda: facts(attend(q, k[:, :1], v[:, :1], enable_gqa=True)),
    lambda: facts(attend(q, k[:, :1], v[:, :1])),
    lambda: facts(attend(q.double(), k.double(), v.double())),
    lambda: attend(q, k.double(), v),
    lambda: attend(q, k, v, attn_mask=keep.long()),
    lambda: attend(q[0], k[0], v[0], attn_mask=keep, is_causal=True),
    lambda: facts(attend(q, k, v, attn_mask=keep.t(), is_causal=True)),
    lambda: attend(q, k, v, attn_mask=keep[:2]),
    lambda: attend(q, k[..., :2], v),
)
x, memory = torch.randn(3, 2, 4), torch.randn(5, 2, 4)
padding = torch.tensor([[False, False, True], [False, False, False]])
layer, first = nn.MultiheadAttention(4, 2), nn.MultiheadAttention(4, 2, dropout=0.2, batch_first=True)
mixed = nn.MultiheadAttention(4, 1, bias=False, kdim=3, vdim=2)
print(layer, [(name, facts(p)) for name, p in mixed.named_parameters()], list(layer.state_dict()))
y = x.transpose(0, 1).contiguous()
for result in [
    layer(x, x, x), layer(x, memory, memory, average_attn_weights=False), layer(x, x, x, padding, attn_mask=~keep),
    layer(x[:, 0], x[:, 0], x[:, 0]), mixed(x, memory[..., :3], memory[..., :2]), first(y, y, y),
    first(y, y, y, need_weights=False), layer(x, x, x, need_weights=False, attn_mask=~keep, is_causal=True),
]:
    print([None if t is None else facts(t) for t in result])
with torch.no_grad():
    print([facts(t) for t in first.eval()(y, y, y, key_padding_mask=padding)])
attempt(
    lambda: nn.MultiheadAttention(5, 2),
    lambda: layer(q, q, q),
    lambda: layer(x, x[0], x[0]),
    lambda: layer(x[..., :3], x, x),
    lambda: layer(x, x, memory),
    lambda: layer(x, x, x, padding.t()),
    lambda: layer(x, x, x, padding[:, :2]),
    lambda: layer(x, x, x, padding.long()),
    lambda: layer(x, x, x, attn_mask=padding),
    lambda: layer(x, x, x, attn_mask=keep[None]),
    lambda: layer(x, memory[:, :1], memory[:, :1]),
    lambda: layer(x, x, x, is_causal=True),
)
