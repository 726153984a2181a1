# Seeded dropout drops the same elements.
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
x = torch.ones(2, 3, 2, requires_grad=True)
drop = nn.Dropout(0.4)
print(drop(x), drop(x.transpose(0, 2)).stride(), drop.eval()(x) is x)
print(F.dropout(torch.ones(40), 0.3), F.dropout(x, 1.0).sum(), F.dropout(x, training=False) is x)
print(nn.Dropout2d()(x[..., None])[..., 0], nn.Dropout1d(), nn.Dropout1d()(x), nn.Dropout1d()(x[0]), torch.rand(1))
attempt(
    lambda: nn.Dropout(1.5),
    lambda: F.dropout(x, -1),
    lambda: F.dropout(x.long()),
    lambda: nn.Dropout()((x, x)),
    lambda: F.dropout1d(x[0, 0]),
    lambda: F.dropout2d(x[0, 0]),
)
