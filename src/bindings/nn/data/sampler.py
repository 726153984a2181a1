"""The orders in which a loader visits a dataset. Each draws only once its first index is asked for."""

import torch


def draw_seed(generator=None):
    return torch.empty((), dtype=torch.int64).random_(generator=generator).item()


def in_batches(items, size, drop_last):
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield batch
            batch = []
    if batch and not drop_last:
        yield batch


def batch_count(item_count, size, drop_last):
    return item_count // size if drop_last else -(-item_count // size)


def _check_count(name, value):
    if type(value) is not int or value <= 0:
        raise ValueError(f"{name} should be a positive integer value, but got {name}={value}")


def _check_flag(name, value, error=ValueError):
    if type(value) is not bool:
        raise error(f"{name} should be a boolean value, but got {name}={value}")


class Sampler:
    def __class_getitem__(cls, item):
        return cls

    def __iter__(self):
        raise NotImplementedError


class SequentialSampler(Sampler):
    def __init__(self, data_source):
        self.data_source = data_source

    def __len__(self):
        return len(self.data_source)

    def __iter__(self):
        return iter(range(len(self)))


class RandomSampler(Sampler):
    def __init__(self, data_source, replacement=False, num_samples=None, generator=None):
        vars(self).update(data_source=data_source, replacement=replacement, _count=num_samples, generator=generator)
        _check_flag("replacement", replacement, TypeError)
        _check_count("num_samples", self.num_samples)

    @property
    def num_samples(self):
        return len(self.data_source) if self._count is None else self._count

    def __len__(self):
        return self.num_samples

    def __iter__(self):
        size, count = len(self.data_source), self.num_samples
        generator = self.generator or torch.Generator().manual_seed(draw_seed())
        # PyTorch draws a last, partial round even when none of it is needed, which a given generator shows.
        round_size = 32 if self.replacement else size
        for taken in [round_size] * (count // round_size) + [count % round_size]:
            if self.replacement:
                yield from torch.randint(size, (taken,), generator=generator).tolist()
            else:
                yield from torch.randperm(size, generator=generator)[:taken].tolist()


class SubsetRandomSampler(Sampler):
    def __init__(self, indices, generator=None):
        self.indices, self.generator = indices, generator

    def __len__(self):
        return len(self.indices)

    def __iter__(self):
        order = torch.randperm(len(self), generator=self.generator)
        yield from [self.indices[position] for position in order.tolist()]


class WeightedRandomSampler(Sampler):
    def __init__(self, weights, num_samples, replacement=True, generator=None):
        _check_count("num_samples", num_samples)
        _check_flag("replacement", replacement)
        vars(self).update(num_samples=num_samples, replacement=replacement, generator=generator)
        self.weights = torch.as_tensor(weights, dtype=torch.float64)
        if self.weights.dim() != 1:
            raise ValueError(
                f"weights should be a 1d sequence but given weights have shape {tuple(self.weights.shape)}"
            )

    def __len__(self):
        return self.num_samples

    def __iter__(self):
        yield from self.weights.multinomial(self.num_samples, self.replacement, generator=self.generator).tolist()


class BatchSampler(Sampler):
    def __init__(self, sampler, batch_size, drop_last):
        _check_count("batch_size", batch_size)
        _check_flag("drop_last", drop_last)
        self.sampler, self.batch_size, self.drop_last = sampler, batch_size, drop_last

    def __len__(self):
        return batch_count(len(self.sampler), self.batch_size, self.drop_last)

    def __iter__(self):
        return in_batches(self.sampler, self.batch_size, self.drop_last)
