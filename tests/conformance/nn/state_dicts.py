# Saving and loading weights by name.
import torch
import torch.nn as nn

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

torch.manual_seed(0)
def make(width=2):
    return nn.Sequential(nn.Linear(1, width), nn.BatchNorm1d(width, affine=False))

source, target = make(), make()
state = source.state_dict()
print(state, state["0.weight"].data_ptr() == source[0].weight.data_ptr(), list(source.state_dict(prefix="m.", keep_vars=True).items())[0])
print(target.load_state_dict(state), target[0].weight)
attempt(
    lambda: target.load_state_dict({"module." + name: value for name, value in state.items()}),
    lambda: target.load_state_dict({"0.bias": torch.ones(2).double(), "0.extra": torch.ones(1), "more": 1}, strict=False),
    lambda: target[0].bias,
    lambda: make(3).load_state_dict(state),
    lambda: target.load_state_dict({"0.bias": [1, 2]}, strict=False),
    lambda: target.load_state_dict(source),
)
