# Cross entropy and NLL for every rank, reduction and option.
import torch
import torch.nn as nn
import torch.nn.functional as F

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

torch.manual_seed(0)
x = torch.randn(3, 4, requires_grad=True)
y = torch.tensor([1, 0, 3])
w = torch.tensor([0.5, 1.0, 2.0, 3.0])
soft = torch.rand(3, 4).softmax(1)
steps = torch.randn(2, 4, 3, requires_grad=True)
tags = torch.tensor([[1, 0, 3], [2, 0, 0]])
for reduction in ["mean", "sum", "none"]:
    print(F.cross_entropy(x, y, reduction=reduction), F.cross_entropy(x, y, w, ignore_index=0, reduction=reduction))
    print(F.cross_entropy(x, soft, w, reduction=reduction), F.cross_entropy(x[0], y[0], reduction=reduction))
    print(F.cross_entropy(x, y, w, ignore_index=0, reduction=reduction, label_smoothing=0.1))
    print(F.cross_entropy(x, soft, reduction=reduction, label_smoothing=0.1), F.cross_entropy(x[0], soft[0], reduction=reduction))
    print(nn.CrossEntropyLoss(ignore_index=0, reduction=reduction)(steps, tags))
    print(nn.NLLLoss(w, reduction=reduction)(steps[..., None], tags[..., None]).squeeze(-1).detach())
    print(F.nll_loss(steps[..., None], tags[..., None], reduction=reduction).grad_fn.__class__.__name__)
print(nn.CrossEntropyLoss(w).state_dict(), nn.NLLLoss(size_average=False)(x, y), nn.NLLLoss(reduce=False)(x, y))
attempt(
    lambda: F.cross_entropy(x, torch.tensor([-100, -100, -100])),
    lambda: F.cross_entropy(x, torch.tensor([1, 4, 0])),
    lambda: F.cross_entropy(x, torch.tensor([1, -1, 0])),
    lambda: F.cross_entropy(x, y[:2]),
    lambda: F.cross_entropy(x, y[:, None]),
    lambda: F.cross_entropy(x, y.float()),
    lambda: F.cross_entropy(x, y.int()),
    lambda: F.cross_entropy(x, y.byte()),
    lambda: F.cross_entropy(x, soft.long()),
    lambda: F.cross_entropy(x, soft, ignore_index=0),
    lambda: F.cross_entropy(x, y, w[:2]),
    lambda: F.cross_entropy(x, y, w.double()),
    lambda: F.cross_entropy(x, soft, w[:2]),
    lambda: F.cross_entropy(x, y, reduction="avg"),
    lambda: F.cross_entropy(x, y, label_smoothing=1.5),
    lambda: F.cross_entropy(x.long(), y),
    lambda: F.nll_loss(x.long(), y),
    lambda: F.cross_entropy(x, y[0]),
    lambda: F.cross_entropy(x[0], y),
    lambda: F.cross_entropy(x[0], y[:1]),
    lambda: F.cross_entropy(x, [1, 0, 3]),
    lambda: F.cross_entropy((x, x), y),
    lambda: F.cross_entropy(steps.transpose(1, 2), tags),
    lambda: F.cross_entropy(steps, tags[:, 0]),
    lambda: F.cross_entropy(steps, tags.float()),
    lambda: F.cross_entropy(steps, tags + 2),
    lambda: F.cross_entropy(steps, tags, w[:2]),
    lambda: F.cross_entropy(steps[..., None], tags),
    lambda: F.cross_entropy(steps[..., None], tags[:, None]),
    lambda: F.nll_loss(x[0, 0], y[0]),
)
