# What torch.tensor and the legacy constructors make of odd data.
import torch
import torch.nn as nn
from torch.nn.utils.rnn import *

x = torch.arange(6.0).view(2, 3)
calls = [
    lambda: torch.tensor(),
    lambda: torch.tensor(1,2),
    lambda: torch.tensor("a"),
    lambda: torch.tensor(["a"]),
    lambda: torch.tensor([1,"a"]),
    lambda: torch.tensor(None),
    lambda: torch.tensor([1,None]),
    lambda: torch.tensor({1:2}),
    lambda: torch.tensor({1}),
    lambda: torch.tensor(i for i in [1]),
    lambda: torch.tensor([[1,2],3]),
    lambda: torch.tensor([1,[2]]),
    lambda: torch.tensor([1.,[2]]),
    lambda: torch.tensor([[],[1]]),
    lambda: torch.tensor([x,x]),
    lambda: torch.tensor([x.long(),x.long()]),
    lambda: torch.tensor([x[0,:1],x[1,:1]]),
    lambda: torch.tensor([[1.,2,3],x[0]]),
    lambda: torch.tensor(range(3)),
    lambda: torch.tensor([2**63]),
    lambda: torch.tensor([300],dtype=torch.uint8),
    lambda: torch.tensor([-1],dtype=torch.uint8),
    lambda: torch.tensor([1.5],dtype=torch.uint8),
    lambda: torch.tensor([300.],dtype=torch.uint8),
    lambda: torch.tensor([float('nan')],dtype=torch.long),
    lambda: torch.tensor([float('inf')],dtype=torch.long),
    lambda: torch.tensor([1e30],dtype=torch.long),
    lambda: torch.tensor([1e300,1],dtype=torch.half),
    lambda: torch.tensor([2**31],dtype=torch.int32),
    lambda: torch.tensor(["a"],dtype=torch.long),
    lambda: torch.tensor([1,"a"],dtype=torch.float),
    lambda: torch.tensor([None],dtype=torch.long),
    lambda: torch.tensor([None],dtype=torch.float),
    lambda: torch.LongTensor([1.5]),
    lambda: torch.LongTensor(x),
    lambda: torch.Tensor(x.long()),
    lambda: torch.FloatTensor(x.long()),
    lambda: torch.Tensor(x.double()),
    lambda: torch.Tensor(1.5),
    lambda: torch.Tensor(),
    lambda: torch.Tensor((2,3)),
    lambda: torch.Tensor(x.shape).shape,
    lambda: torch.LongTensor,
    lambda: x.type(),
    lambda: x.type("torch.LongTensor").dtype,
]
for number, call in enumerate(calls):
    try:
        print(number, repr(call()))
    except Exception as e:
        print(number, type(e).__name__, e)
