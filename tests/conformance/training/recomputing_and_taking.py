# A checkpoint stops recomputing at its last op that saves a tensor. A gradient that nothing else holds is not copied.
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

layer = nn.Linear(3, 3)


def block(x):
    print("start")
    x = layer(x)
    print("between")
    x = x.tanh()
    print("after the last saving op")
    return x.t() + 1


def saves_nothing(x):
    print("once")
    return x + 1


for function in (block, saves_nothing):
    checkpoint(function, torch.ones(2, 3, requires_grad=True), use_reentrant=False).sum().backward()

kept = torch.full((2,), 7.0)
for hook in (lambda g: torch.arange(2.0), lambda g: kept):
    w = torch.ones(2, requires_grad=True)
    w.register_hook(hook)
    w.sum().backward()
    print(w.grad.data_ptr() == kept.data_ptr(), w.grad.shape)
w = torch.ones(2, requires_grad=True)
w.register_hook(lambda g: torch.arange(2.0))
w.sum().backward()
print(w.grad)

jagged = torch.nested.nested_tensor([torch.ones(2, 3), torch.ones(1, 3)], layout=torch.jagged)
print(nn.Dropout().eval()(jagged).values().data_ptr() == jagged.values().data_ptr())
