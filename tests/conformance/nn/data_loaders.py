# Loaders batch, shuffle and draw from the generator as PyTorch's do.
import torch
from collections import namedtuple
from torch.utils.data import BatchSampler, ConcatDataset, DataLoader, Dataset, IterableDataset, RandomSampler, SequentialSampler, Subset, SubsetRandomSampler, TensorDataset, WeightedRandomSampler, default_collate, random_split
from torch.utils.data.dataloader import default_collate as same_collate

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

torch.manual_seed(0)
class Noisy(Dataset):
    def __len__(self):
        return 5

    def __getitem__(self, index):
        return {"id": index, "noise": torch.rand(())}

class Stream(IterableDataset):
    def __iter__(self):
        return iter(range(5))

pairs = TensorDataset(torch.arange(10.0).view(5, 2), torch.arange(5))
loader = DataLoader(pairs, batch_size=2, shuffle=True)
print(len(loader), len(loader.dataset), loader.batch_size, pairs[1], list(loader), next(iter(loader)), torch.rand(1))
numbers = list(range(7))
seeded = torch.Generator().manual_seed(3)
for options in [
    dict(batch_size=3, drop_last=True), dict(batch_size=None), dict(batch_size=4, shuffle=True, generator=seeded),
    dict(batch_size=4, shuffle=True, generator=seeded), dict(batch_size=4, shuffle=True, num_workers=2, pin_memory=True),
    dict(batch_size=4, collate_fn=tuple), dict(batch_sampler=[[0, 6], [2]]), dict(batch_size=4, sampler=SubsetRandomSampler([1, 3, 5])),
    dict(batch_size=9, sampler=RandomSampler(numbers, True, 5)), dict(batch_size=9, sampler=WeightedRandomSampler([1, 5, 2], 6)),
]:
    loader = DataLoader(numbers, **options)
    print(len(loader), list(loader), torch.rand(1))
print(list(DataLoader(Noisy(), 2)), list(DataLoader(Noisy(), 2, num_workers=2)), list(DataLoader(Stream(), 2)), torch.rand(1))
print([part.indices for part in random_split(numbers, [5, 2]) + random_split(numbers, [0.5, 0.5], generator=seeded)])
print(list(Subset(numbers, [4, 2])), len(pairs + pairs), ConcatDataset([numbers, "ab"])[-2], list(BatchSampler(SequentialSampler(numbers), 3, False)))
Point = namedtuple("Point", "x y")
attempt(
    lambda: same_collate([(1, 2.0, "a", True), (3, 4.0, "b", False)]),
    lambda: default_collate([[1, 2, 3], [4, 5, 6]]),
    lambda: default_collate([Point(1, [2]), Point(3, [4])]),
    lambda: default_collate(["a", "b"]),
    lambda: default_collate([[1, 2], [3]]),
    lambda: default_collate([None]),
    lambda: DataLoader(numbers, batch_size=0),
    lambda: DataLoader(numbers, shuffle=True, sampler=[1]),
    lambda: DataLoader(numbers, 2, batch_sampler=[[1]]),
    lambda: DataLoader([], shuffle=True),
    lambda: DataLoader(Stream(), shuffle=True),
    lambda: len(DataLoader(Stream())),
    lambda: loader[0],
    lambda: next(loader),
    lambda: iter(loader).next(),
    lambda: TensorDataset(torch.ones(2), torch.ones(3)),
    lambda: Dataset()[0],
    lambda: random_split(numbers, [1, 2]),
)
