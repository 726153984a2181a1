import torch
import torch.nn as nn
class TimeDistributed(nn.Module):
    def __init__(self, module):
        super().__init__()
        self.module = module
    def forward(self, x):
        if len(x.size()) <= 2:
            return self.module(x)
        y = self.module(x.contiguous().view(-1, x.size(-1)))
        return y.view(*x.shape[:-1], -1)
class View(nn.Module):
    def __init__(self, *shape):
        super().__init__()
        self.shape = shape
    def __repr__(self):
        return f'View{self.shape}'
    def forward(self, x):
        return x.view(x.shape[0], *self.shape)
net = nn.Sequential(TimeDistributed(nn.Linear(4, 6)), View(-1, 2))
print(net, net(torch.rand(2, 3, 4)).shape)
print({k: list(v.shape) for k, v in net.state_dict().items()})
