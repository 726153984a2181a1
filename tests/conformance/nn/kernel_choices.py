# Strides and grad_fn names that depend on which kernel PyTorch picks.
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
def drawn(*sizes):
    return torch.randn(sizes, requires_grad=True)

attend = F.scaled_dot_product_attention
q, line = drawn(2, 2, 3, 4), drawn(2, 3, 4)
last = drawn(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
attempt(
    lambda: facts(attend(q, q, q, attn_mask=torch.randn(2, 3, 3))),
    lambda: facts(attend(q, q, q, attn_mask=torch.randn(2, 1, 1, 3))),
    lambda: facts(attend(q, q, q, attn_mask=drawn(3, 3))),
    lambda: facts(attend(q, q[:1], q[:1])),
    lambda: facts(attend(q[:, :1], q, q)),
    lambda: facts(attend(q.mT, q.mT, q.mT)),
    lambda: facts(attend(q[None], q[None], q[None])),
    lambda: facts(attend(q[:, :, :2], q, q, is_causal=True)),
    lambda: facts(attend(line, line, line, attn_mask=torch.randn(2, 3, 3))),
    lambda: facts(attend(line, line, line, attn_mask=torch.randn(3, 3))),
    lambda: facts(attend(line, line[:1], line[:1])),
    lambda: facts(attend(*[line.transpose(0, 1)] * 3)),
    lambda: facts(attend(*[drawn(2, 3, 3, 2, 4)[:, :, 0].transpose(1, 2)] * 3)),
    lambda: facts(F.adaptive_avg_pool2d(last, 1)),
    lambda: facts(F.adaptive_avg_pool2d(last.mT, 1)),
    lambda: facts(F.adaptive_max_pool2d(last, 2)),
    lambda: facts(F.max_pool1d(line.mT, 2)),
    lambda: facts(F.max_pool1d(line.mT.detach(), 2)),
    lambda: facts(F.avg_pool1d(line.mT, 2)),
    lambda: facts(F.pad(line, (0, 0))),
    lambda: facts(F.pad(line, (-1, 0))),
    lambda: facts(F.pad(last, (1, 1, 1, 1))),
    lambda: facts(F.dropout2d(last)),
    lambda: facts(nn.BatchNorm1d(4)(line.mT)),
    lambda: facts(nn.BatchNorm2d(3)(last)),
    lambda: facts(nn.InstanceNorm2d(3)(last)),
    lambda: facts(nn.GroupNorm(1, 3)(last)),
    lambda: facts(nn.RMSNorm(3, elementwise_affine=False)(line.mT)),
    lambda: facts(nn.Conv1d(4, 2, 2)(line.mT)),
    lambda: facts(nn.Conv2d(3, 2, 1)(last[0])),
    lambda: facts(nn.Linear(3, 2, bias=False)(line.mT)),
    lambda: facts(nn.Linear(4, 2)(line[0, 0].expand(3, 4))),
    lambda: facts(nn.Linear(2, 2)(line[0, 0, ::2])),
    lambda: facts(F.interpolate(line.mT, scale_factor=2)),
    lambda: facts(F.cross_entropy(last, torch.zeros(2, 5, 4).long().mT, reduction="none")),
    lambda: facts(F.binary_cross_entropy_with_logits(line.mT, torch.rand(2, 4, 3), reduction="none")),
    lambda: facts(F.binary_cross_entropy(line.mT.sigmoid(), torch.rand(2, 4, 3), reduction="none")),
    lambda: facts(nn.LSTM(4, 2, batch_first=True)(line[:1])[0]),
    lambda: facts(nn.LSTM(4, 2, batch_first=True)(line[:, :1])[0]),
    lambda: facts(nn.GRU(4, 1, batch_first=True)(line[:1])[0]),
    lambda: facts(nn.LSTM(4, 2, batch_first=True)(line[0])[0]),
    lambda: facts(nn.init.orthogonal_(torch.empty(6, 3))),
    lambda: facts(nn.init.orthogonal_(nn.Conv1d(2, 3, 3).weight, gain=2)),
)
