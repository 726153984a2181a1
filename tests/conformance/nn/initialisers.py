# nn.init draws PyTorch's numbers.
import torch
import torch.nn as nn
from torch.nn import init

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
w = nn.Conv1d(2, 3, 3).weight
for fill in [init.uniform_, init.normal_, init.zeros_, init.ones_, init.xavier_uniform_, init.xavier_normal_, init.kaiming_uniform_, init.kaiming_normal_, init.trunc_normal_]:
    print(fill(w) is w, facts(w))
attempt(
    lambda: facts(init.uniform_(w, a=-0.1, b=0.1)),
    lambda: facts(init.normal_(w.data, mean=1, std=0.02)),
    lambda: facts(init.constant_(w[0], 3)),
    lambda: facts(init.xavier_uniform_(w, gain=init.calculate_gain("tanh"))),
    lambda: facts(init.kaiming_normal_(w, mode="fan_out", nonlinearity="relu")),
    lambda: facts(init.trunc_normal_(w, std=2, a=-1, b=1)),
    lambda: facts(init.xavier_uniform(w)),
    lambda: init.eye_(torch.empty(2, 3)),
    lambda: init.calculate_gain("leaky_relu", 0.2),
    lambda: init._calculate_fan_in_and_fan_out(w),
    lambda: init.calculate_gain("gelu"),
    lambda: init.xavier_uniform_(torch.empty(3)),
    lambda: init.kaiming_uniform_(w, mode="both"),
)
