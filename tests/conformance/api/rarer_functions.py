# Functions that a tour of the library mentions once.
import numpy as np
import torch
from torch import distributions, nn

torch.manual_seed(0)
x = torch.randn(3, 4)
counts = torch.randint(3, (3, 7))
print(counts.mode(), torch.mode(counts, 0, True), x.aminmax(), torch.aminmax(x, dim=1).max, sep="\n")
print(torch.histc(x, 4), x.histc(3, -1, 1), torch.histc(torch.tensor([1.0, 2, 1]), bins=4, min=0, max=3))
print(x.quantile(0.3), torch.quantile(x, 0.5, 1, True), x.quantile(torch.tensor([0.25, 0.5])))
print(x.cov(), torch.corrcoef(x), x[0].cov(), torch.combinations(torch.arange(4)), x.renorm(2, 0, 1), sep="\n")
print(torch.addbmm(x, torch.ones(2, 3, 5), torch.ones(2, 5, 4), beta=2), torch.addr(x, x[:, 0], x[0], alpha=2))
print(x[0].vdot(x[1]), x.sgn(), torch.heaviside(torch.tensor([-1.0, 0, 2]), torch.tensor(0.5)), x.adjoint().stride())
print(torch.sin_(x.clone()), torch.clamp_(x.clone(), 0, max=1), x.clone().apply_(lambda each: each * 2), sep="\n")
print(x.resize(2, 6).shape, x.is_pinned(), torch.asarray([1, 2]), torch.is_nonzero(x[0, 0]))
print(torch.linspace(torch.tensor(0), 1, 3), torch.linspace(torch.tensor(1.0), torch.tensor(2.0), 3))
try:
    torch.linspace(0, 1)
except TypeError as error:
    print(error)
print(torch.backends.cudnn.version(), torch.xpu.is_available(), torch.mps.device_count())

x.requires_grad_()
print(nn.Softshrink(), nn.Softshrink()(x), nn.Softmax2d()(x.view(3, 2, 2)), sep="\n")
print(nn.SoftMarginLoss()(x, x.detach().sign()), nn.MultiMarginLoss(2, reduction="none")(x, torch.tensor([0, 3, 1])))
layer = nn.utils.spectral_norm(nn.Linear(4, 2))
print(layer(x), layer.weight, layer.weight_u, list(layer.state_dict()), sep="\n")

dice = distributions.multinomial.Multinomial(10, torch.ones(6) / 6)
print(dice, dice.sample(), dice.sample((2,)))
for each in (distributions.Uniform(0, 5), distributions.Bernoulli(torch.tensor([0.3, 0.8]))):
    print(each, each.sample(), each.sample((3,)))

for make in (torch.optim.Rprop, torch.optim.Adam, torch.optim.SGD):
    optimizer = make([x], lr=0.1)
    cycle = torch.optim.lr_scheduler.CyclicLR(
        optimizer, 0.01, 0.1, 2, 1, "triangular2", cycle_momentum=make is not torch.optim.Rprop
    )
    for _ in range(5):
        x.sum().backward()
        optimizer.step()
        cycle.step()
    print(optimizer, list(optimizer.state[x]))

table = np.array([[1, 2, 4], [3, 1, 0]])
print(np.cov(table), np.cov(table[0]), np.corrcoef(table[0], table[1]), np.cov(table, rowvar=False), sep="\n")
print(np.apply_along_axis(np.sum, 0, table), np.apply_along_axis(lambda line: line[::-1], 0, table))

print(nn.MultiLabelMarginLoss(reduction="none")(x, torch.tensor([[3, 0, -1, 1], [1, 1, 2, -1], [-1, 0, 0, 0]])).shape)
print(nn.MultiLabelMarginLoss()(torch.arange(8.0).view(2, 4) / 5, torch.tensor([[3, 0, -1, 1], [1, 1, 2, -1]])))
print(torch.spmm(torch.eye(2), torch.ones(2, 1)), torch.optim.LBFGS([x]), torch.layer_norm(torch.eye(2), [2]))
for mistake in (lambda: np.mat, lambda: x.cuda.is_available, lambda: torch.optim.LBFGS([x]).step()):
    try:
        mistake()
    except (AttributeError, TypeError) as error:
        print(error)
