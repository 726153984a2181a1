from pprint import pprint
import torch
x, index = torch.arange(1., 7.), torch.tensor([0, 1, 0, 1, 2, 1])
for how in ("sum", "prod", "mean", "amax", "amin"):
    for kept in (True, False):
        print(how, torch.full((4,), 2.).scatter_reduce(0, index, x, how, include_self=kept))
print(torch.ones(4, dtype=torch.long).scatter_reduce_(0, index, x.long(), "mean"))
print(torch.kron(torch.eye(2), x.view(2, 3)), torch.kron(x[:2], x.view(3, 2)).stride())
print(torch.zeros(2, 3, 4).permute(2, 0, 1).dim_order(), torch.zeros(2, 1).dim_order())
torch.manual_seed(0)
for mode in ("sum", "mean", "max"):
    bag = torch.nn.EmbeddingBag(3, 2, mode=mode)
    print(bag, bag(index, torch.tensor([0, 2, 2])), bag(index.view(2, 3)))
pprint({"b": [x, x * 2, (x,)], "a": {"rows": [list(range(9))] * 4, "one": (list(range(30)),)}})
