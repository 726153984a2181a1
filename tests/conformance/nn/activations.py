# Each activation as a layer, also in place.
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
x = (torch.randn(2, 4) * 3).t().requires_grad_()
for layer in [nn.ReLU(), nn.ReLU6(), nn.LeakyReLU(0.2), nn.ELU(), nn.SELU(), nn.GELU(), nn.GELU("tanh"), nn.SiLU(), nn.Mish(), nn.Sigmoid(), nn.Tanh(), nn.Softplus(), nn.Softsign(), nn.Hardtanh(), nn.Hardswish(), nn.Hardsigmoid(), nn.LogSigmoid(), nn.GLU(), nn.PReLU(), nn.PReLU(2), nn.Softmax(), nn.Softmax(0), nn.LogSoftmax(-1), nn.Identity(3)]:
    print(layer, facts(layer(x)))
for kind in [nn.ReLU, nn.ReLU6, nn.LeakyReLU, nn.ELU, nn.SELU, nn.SiLU, nn.Mish, nn.Hardtanh, nn.Hardswish, nn.Hardsigmoid, nn.Dropout]:
    y = x * 1
    print(kind(inplace=True), kind(inplace=True)(y) is y, facts(y))
attempt(
    lambda: F.relu(x, inplace=True),
    lambda: F.relu([1.0]),
    lambda: F.relu((x, x)),
    lambda: facts(F.relu6(x)),
    lambda: facts(F.relu_(x * 1)),
    lambda: facts(F.tanh(x)),
    lambda: facts(F.sigmoid(x)),
    lambda: facts(F.softmax(x[None])),
    lambda: facts(F.softmin(x, 1)),
    lambda: facts(F.log_softmax(x, 1, dtype=torch.float64)),
    lambda: F.softmax((x, x), 1),
    lambda: F.softmax(x.long(), 1),
    lambda: F.gelu(x, approximate="fast"),
    lambda: F.hardtanh(x, 1, 0),
    lambda: nn.PReLU(3)(x),
    lambda: nn.ReLU(x).inplace is x,
)
