# Walking the graph, the older kind of backward hook, and the shapes of Jacobians.
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd.functional import hessian, jacobian


def walk(node, depth=0):
    print("  " * depth, node and node.name(), tuple(node.variable.shape) if "Accumulate" in repr(node) else "")
    for following, output in node.next_functions if node else ():
        assert output == 0
        walk(following, depth + 1)


x = torch.ones(2, 2, requires_grad=True)
w = torch.ones(2, requires_grad=True)
plain = torch.ones(2, 2)
for result in (x + 2, 2 + x, 3 * x * x, plain - x, x / 2, -x, (x**2).mean(), (x @ w).sum(), plain @ x, w @ w):
    walk(result.grad_fn)
for result in (x.exp().log().sqrt().abs(), x.sin().cos().t().mm(x), x.sigmoid().tanh().sum(0), x.clone().add_(w)):
    walk(result.grad_fn)
for result in (1 - x, x**x, x.view(4).reshape(2, 2).flatten(), x.permute(1, 0).transpose(0, 1).mean(1), F.linear(x, x)):
    walk(result.grad_fn)


def report(module, grad_input, grad_output):
    print(type(module).__name__, [each if each is None else tuple(each.shape) for each in grad_input + grad_output])


net = nn.Sequential(nn.Conv2d(1, 2, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(2, 3, 1, bias=False), nn.Flatten())
net.append(nn.Linear(12, 5))
for layer in net:
    layer.register_backward_hook(report)
loss = nn.MSELoss()(net(torch.zeros(4, 1, 6, 6)), torch.zeros(4, 5))
walk(loss.grad_fn)
loss.backward()

print(jacobian(lambda a: a.sum(0), plain).shape, hessian(lambda a: a.pow(3).sum(), plain).shape)
print([[part.shape for part in row] for row in jacobian(lambda a, b: (a @ b, b), (plain, w))])


class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a, b):
        ctx.save_for_backward(a, b)
        return a * b

    @staticmethod
    def backward(ctx, gradient):
        a, b = ctx.saved_tensors
        return gradient * b, gradient * a


print(Scale.apply(w, torch.arange(2.0)).grad_fn.apply(torch.ones(2)))
