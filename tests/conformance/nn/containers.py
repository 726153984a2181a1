# Sequential and the lists and dicts of modules and parameters.
import torch
import torch.nn as nn
import torch.nn.functional as F
from collections import OrderedDict

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

torch.manual_seed(0)
stack = nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1))
named = nn.Sequential(OrderedDict([("first", nn.Linear(2, 2)), ("act", nn.ReLU())]))
named.add_module("last", nn.Flatten(0))
print(stack(torch.ones(2)), stack[1:], stack[-1], len(stack), named, named.first, named[:1], stack + named, nn.Sequential(*list(named.children())[:-1]))
stack.append(nn.Sigmoid()).insert(0, nn.Identity())
stack[2] = nn.ReLU()
del stack[1]
print(stack.pop(0), stack)
layers = nn.ModuleList(nn.Linear(2, 2) for _ in range(3))
layers += [nn.ReLU(), nn.Sequential(nn.Tanh()), nn.Sequential(nn.Tanh())]
layers.insert(1, nn.Identity())
print(layers, layers[-3:-1], nn.ModuleList(), nn.Sequential(), [type(m).__name__ for m in reversed(layers)], nn.Sequential(layers[:1]))
choices = nn.ModuleDict({"b": nn.ReLU(), "a": nn.Linear(1, 1)})
choices["c"] = nn.Tanh()
choices.update([("d", nn.GELU())])
print(choices.pop("b"), choices, "a" in choices, list(choices), choices.keys(), len(choices), list(choices.state_dict()))
weights = nn.ParameterList([nn.Parameter(torch.ones(2, 3)), torch.zeros(1)])
weights.append(nn.Parameter(torch.ones(4)))
table = nn.ParameterDict({"b": nn.Parameter(torch.ones(2)), "a": torch.ones(1, 2)})
print(weights, weights[1], len(weights[1:]), list(weights.state_dict()), table, table["b"], list(table), nn.ModuleDict({"w": weights}))
attempt(
    lambda: stack[5],
    lambda: layers[-9],
    lambda: weights[3],
    lambda: choices["z"],
    lambda: nn.Sequential([nn.ReLU()]),
    lambda: nn.Sequential(nn.ReLU),
    lambda: nn.Sequential(F.relu),
    lambda: nn.ModuleList(nn.ReLU()),
    lambda: layers(torch.ones(2)),
    lambda: stack(1, 2),
    lambda: nn.Sequential(nn.GRU(2, 2), nn.Linear(2, 1))(torch.ones(1, 2)),
)
