# Losses that compare element with element.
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
x = torch.randn(2, 3, requires_grad=True)
y = torch.rand(2, 3)
w = torch.tensor([0.5, 1.0, 2.0])
for reduction in ["mean", "sum", "none"]:
    for kind in [nn.MSELoss, nn.L1Loss, nn.SmoothL1Loss, nn.HuberLoss, nn.KLDivLoss, nn.BCEWithLogitsLoss]:
        print(kind(reduction=reduction)(x, y))
    print(nn.BCELoss(w, reduction=reduction)(x.sigmoid(), y))
    print(nn.BCEWithLogitsLoss(w, reduction=reduction, pos_weight=w)(x, y))
attempt(
    lambda: F.mse_loss(x[0, :, None], y[0]),
    lambda: F.mse_loss(x, y.t()),
    lambda: F.mse_loss(x, y.long()),
    lambda: F.mse_loss(x, y.double()),
    lambda: F.mse_loss(x.long(), y.long()),
    lambda: F.l1_loss(x.long(), y.long()),
    lambda: F.mse_loss(x, [1.0]),
    lambda: F.mse_loss(x.t(), y.t(), reduction="none").stride(),
    lambda: F.smooth_l1_loss(x, y, beta=0.0),
    lambda: F.smooth_l1_loss(x, y, beta=0.3),
    lambda: F.huber_loss(x, y, delta=0.3),
    lambda: F.kl_div(x, y.round(), reduction="batchmean"),
    lambda: F.kl_div(x, y, reduction="sum", log_target=True),
    lambda: F.binary_cross_entropy(x, y),
    lambda: F.binary_cross_entropy(y, x.detach() * 5),
    lambda: F.binary_cross_entropy(y.round(), 1 - y.round()),
    lambda: F.binary_cross_entropy(y, y[0]),
    lambda: F.binary_cross_entropy(y, y.long()),
    lambda: F.binary_cross_entropy(y, y.double()),
    lambda: F.binary_cross_entropy(y.double(), y),
    lambda: F.binary_cross_entropy_with_logits(x, y[0]),
    lambda: F.binary_cross_entropy_with_logits(x, y.long()),
    lambda: F.binary_cross_entropy_with_logits(x, y.double()),
    lambda: F.binary_cross_entropy_with_logits(x * 200, y),
)
