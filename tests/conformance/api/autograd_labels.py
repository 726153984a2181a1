# requires_grad and grad_fn through views, writes and the switches.
import torch
from torch.autograd import Variable

w = torch.ones(2, 2, requires_grad=True)
y = w * 2
row = y[0]
print(row, row._base is y, y.is_leaf, w.is_leaf, w.grad, type(y.grad_fn).__name__)
y.add_(1)
print(y, row)
row.mul_(2)
print(y, row)
buffer = torch.zeros(2, 2)
column = buffer[:, 0]
buffer[1] = w[0]
print(buffer, column)
with torch.no_grad():
    print(w * 2, w.t(), w.reshape(-1), w.clone(), torch.is_grad_enabled())
    w += 1
    with torch.enable_grad():
        print(w * 2)
print(w, w.data, w.detach(), w > 1, w.long(), w.double(), w.float() is w, list(w))
w.data.zero_()
w.data = torch.ones(3)
print(w)


@torch.no_grad()
def quiet(t):
    return t + 1


@torch.inference_mode
def quieter(t):
    return t + 1


print(quiet(w), quieter(w), w + 1)
torch.set_grad_enabled(False)
print(w + 1)
with torch.set_grad_enabled(True):
    print(w + 1)
print(torch.is_grad_enabled())
torch.set_grad_enabled(True)
v = Variable(torch.ones(2), requires_grad=True)
print(v, isinstance(v, Variable), isinstance(v, torch.FloatTensor), isinstance(v, torch.LongTensor))
print((v * 2).detach_(), torch.nn.Parameter(v) * 1, {v: 1}[v])
