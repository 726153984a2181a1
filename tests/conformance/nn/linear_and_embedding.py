# Linear and Embedding for every rank, with their options and errors.
import torch
import torch.nn as nn
import torch.nn.functional as F

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

def facts(t):
    flat = t.detach().flatten()
    return tuple(t.shape), t.stride(), type(t.grad_fn).__name__, flat[:3], flat[-2:]

torch.manual_seed(0)
x = torch.randn(2, 3, 4)
for layer in [nn.Linear(4, 2), nn.Linear(4, 2, bias=False)]:
    for input in [x, x[0], x[0, 0], x.transpose(0, 1), x[None], x[:, ::2], x[0].t().contiguous().t(), x[:0]]:
        print(facts(layer(input)))
ids = torch.tensor([[1, 0], [3, 3]])
table = nn.Embedding(4, 3, padding_idx=-1)
print(table, table.weight, table(ids.t()), table(ids[0, 0]), table(ids.int()).stride())
frozen = nn.Embedding.from_pretrained(x[0], padding_idx=0)
print(frozen, frozen(ids[0]), frozen.weight.data_ptr() == x.data_ptr(), torch.rand(1))
capped = nn.Embedding(4, 3, max_norm=1.0)
print(capped, capped(ids[0]), capped.weight)
attempt(
    lambda: nn.Linear(4, 2)(x.double()),
    lambda: nn.Linear(4, 2)(x.long()[0]),
    lambda: nn.Linear(3, 2)(x[0, 0]),
    lambda: nn.Linear(4, 2)((x, x)),
    lambda: nn.Linear(4, 2)([1.0]),
    lambda: nn.Linear(4.0, 2),
    lambda: nn.Linear(4),
    lambda: nn.Linear(4, 2)(x, x),
    lambda: nn.Linear(0, 2).bias,
    lambda: nn.Linear(2, 1, dtype=torch.float64).weight,
    lambda: facts(F.linear(x, nn.Parameter(x[0, 0]))),
    lambda: table(x),
    lambda: table([1, 2]),
    lambda: table(-ids),
    lambda: nn.Embedding(3, 2, padding_idx=3),
    lambda: nn.Embedding.from_pretrained(x),
    lambda: F.embedding(ids[0], x[0]),
    lambda: F.one_hot(ids),
    lambda: F.one_hot(ids[0], num_classes=3),
    lambda: F.one_hot(ids, 2),
    lambda: F.one_hot(x),
    lambda: facts(F.normalize(x.requires_grad_())),
    lambda: facts(F.normalize(x.transpose(0, 2), p=1, dim=-1)),
    lambda: facts(F.cosine_similarity(x, x.flip(0))),
    lambda: facts(nn.CosineSimilarity(-1)(x[0, :, None], x[1])),
    lambda: F.cosine_similarity(torch.zeros(1, 2), torch.ones(1, 2)),
    lambda: F.cosine_similarity(x[0, 0], x[0, 1]),
    lambda: F.cosine_similarity(ids, ids),
    lambda: facts(F.pairwise_distance(x[0], x[1])),
    lambda: facts(nn.Flatten()(x)),
    lambda: facts(nn.Flatten(0, 1)(x.transpose(0, 1))),
    lambda: facts(nn.Unflatten(2, (2, 2))(x)),
    lambda: nn.Unflatten(2, 4),
    lambda: nn.Unflatten(2, (2, 2.0)),
)
