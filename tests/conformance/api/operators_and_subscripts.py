# Operators, subscripts and conversions with operands of other types.
import torch
import torch.nn as nn
from torch.nn.utils.rnn import *

x = torch.arange(6.0).view(2, 3)
calls = [
    lambda: x+"a",
    lambda: "a"+x,
    lambda: x+[1],
    lambda: [1]+x,
    lambda: [1]*torch.tensor(2),
    lambda: x*[1],
    lambda: x==None,
    lambda: x==[1],
    lambda: x<None,
    lambda: x.add([1]),
    lambda: x.mul("a"),
    lambda: x@2,
    lambda: x**"a",
    lambda: x.numel(1),
    lambda: x.dim(1),
    lambda: x.item(1),
    lambda: x.float(1),
    lambda: x.to()is x,
    lambda: x.to("foo"),
    lambda: x.to(int).dtype,
    lambda: torch.foo,
    lambda: torch.view,
    lambda: x["a"],
    lambda: x[{1}],
    lambda: x[1.0],
    lambda: x[x],
    lambda: x[[0.5]],
    lambda: x[[]],
    lambda: x[True].shape,
    lambda: x[[[0,1],[1,2]]],
    lambda: x[range(2)],
    lambda: x[...,...].shape,
    lambda: x[torch.tensor(0)].data_ptr()==x.data_ptr(),
    lambda: x[torch.tensor(0):torch.tensor(1)],
    lambda: x[torch.tensor([0]):],
    lambda: x[torch.tensor(0.):],
    lambda: x.clone().__setitem__(0,[1,2,3]),
    lambda: x.clone().__setitem__(0,"a"),
    lambda: x.clone().__setitem__(0,None),
    lambda: x.clone().__delitem__(0),
    lambda: int(x),
    lambda: float(x),
    lambda: [1,2][x],
    lambda: [1,2][torch.tensor(1.)],
    lambda: bool(torch.zeros(0)),
    lambda: torch.zeros(0).item(),
    lambda: iter(x[0,0]),
    lambda: 3 in x,
    lambda: "a" in x,
    lambda: round(x[0,0]),
    lambda: reversed(x),
]
for number, call in enumerate(calls):
    try:
        print(number, repr(call()))
    except Exception as e:
        print(number, type(e).__name__, e)
