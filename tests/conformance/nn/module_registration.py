# What a Module registers, lists and prints.
import torch
import torch.nn as nn
import copy

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

torch.manual_seed(0)
class Net(nn.Module):
    def __init__(self):
        super(Net, self).__init__()
        self.scale = nn.Parameter(torch.ones(2))
        self.body = nn.Sequential(nn.Linear(2, 2), nn.ReLU(), nn.Sequential(nn.BatchNorm1d(2)))
        self.tied = self.body[0]
        self.hidden = [nn.Linear(1, 1)]
        self.register_buffer("mask", torch.tensor([1, 0]))
        self.register_buffer("cache", torch.zeros(1), persistent=False)
        self.register_parameter("unused", None)

    def forward(self, x, shift=0):
        return self.body(x) * self.scale + shift

    def extra_repr(self):
        return "size=2"

class Early(nn.Module):
    def __init__(self, value):
        self.value = value

net = Net()
print(net, type(net.tied), isinstance(net.tied, nn.Module), type(net.parameters()).__name__)
for listing in [net.named_parameters(), net.named_parameters("p", False), net.named_parameters(remove_duplicate=False), net.named_buffers(), net.named_children(), net.named_modules()]:
    print([name for name, _ in listing])
print(sum(p.numel() for p in net.parameters() if p.requires_grad), len(list(net.modules())), len(list(net.buffers())))
net.apply(lambda m: print(type(m).__name__, end=" "))
print(net.eval().body[2][0].training, net.train().tied.training, net.zero_grad(), net.cpu() is net)
scale = net.scale
print(net.double().scale, net.scale is scale, net.mask.dtype, net.cache.dtype, net.to("cpu", torch.float32).scale.dtype)
twin = copy.deepcopy(net).requires_grad_(False)
print(twin.tied is twin.body[0], twin.scale, net.scale.requires_grad, net.get_submodule("body.2.0"), net.get_parameter("tied.bias"))
hooks = [net.tied.register_forward_hook(lambda m, i, o: print(m, i[0].shape, o.shape)), net.register_forward_pre_hook(lambda m, i: i[0] * 2), net.register_forward_hook(lambda m, i, o: o.sum())]
print(net(torch.eye(2), shift=1))
for hook in hooks:
    hook.remove()
net.mask = net.mask + 1
del net.tied
net.scale = nn.Parameter(torch.zeros(2), requires_grad=False)
print(net(torch.eye(2)), list(net.state_dict()), hasattr(net, "tied"), net.unused, list(net._modules))
attempt(
    lambda: Early(nn.ReLU()),
    lambda: Early(nn.Parameter(torch.ones(1))),
    lambda: Early(1)(2),
    lambda: Early(1),
    lambda: net.missing,
    lambda: setattr(net, "scale", torch.ones(2)),
    lambda: setattr(net, "body", 3),
    lambda: setattr(net, "mask", [1]),
    lambda: net.register_buffer("scale", torch.ones(1)),
    lambda: net.register_buffer("a.b", torch.ones(1)),
    lambda: net.register_buffer("c", 1.0),
    lambda: net.register_parameter("c", torch.ones(1)),
    lambda: net.add_module("a.b", nn.ReLU()),
    lambda: net.add_module("", nn.ReLU()),
    lambda: nn.Module()(1),
    lambda: nn.Module(1),
    lambda: net.train("yes"),
    lambda: net.to(torch.long),
    lambda: net.get_submodule("body.x"),
    lambda: net(),
)
