# Devices, storages, type limits, seeds and parameters.
import torch
import torch.nn as nn
from torch.nn.utils.rnn import *

x = torch.arange(6.0).view(2, 3)
calls = [
    lambda: x.split(1.5),
    lambda: x.split(),
    lambda: x.unflatten(0,2),
    lambda: torch.device("cuda:0"),
    lambda: torch.device("cuda",1).index,
    lambda: torch.ones(2,dtype=torch.uint8).untyped_storage(),
    lambda: torch.ones(0).storage(),
    lambda: (type(x.storage()),type(x.untyped_storage())),
    lambda: x.storage()[9],
    lambda: (torch.finfo(),torch.finfo(torch.half),torch.finfo(torch.bfloat16),torch.finfo(torch.double),torch.iinfo(torch.int8)),
    lambda: torch.finfo(torch.long),
    lambda: torch.iinfo(torch.float),
    lambda: (type(x.dtype),type(x.device),type(torch.channels_last),x.layout,type(x.max(0)),type(x.shape),torch.Generator),
    lambda: x.max(0).foo,
    lambda: x.shape.foo,
    lambda: x.dtype.foo,
    lambda: x.long().requires_grad_(),
    lambda: setattr(x.long(),'requires_grad',True),
    lambda: setattr(x.clone().requires_grad_()*2,'requires_grad',False),
    lambda: (x.clone().requires_grad_()*2).requires_grad_(False),
    lambda: torch.manual_seed(1.5).initial_seed(),
    lambda: torch.manual_seed(2**64),
    lambda: torch.manual_seed("a"),
    lambda: nn.Parameter(x.long()),
    lambda: nn.Parameter(x,False),
    lambda: nn.Parameter([1.]),
    lambda: torch.autograd.Variable([1]),
]
for number, call in enumerate(calls):
    try:
        print(number, repr(call()))
    except Exception as e:
        print(number, type(e).__name__, e)
