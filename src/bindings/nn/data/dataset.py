from __future__ import annotations as _annotations

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


class Dataset:
    def __class_getitem__(cls, item: object) -> type:
        return cls

    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError("Subclasses of Dataset should implement __getitem__.")

    def __add__(self, other: Dataset) -> ConcatDataset:
        return ConcatDataset([self, other])


class IterableDataset(Dataset):
    def __add__(self, other: Dataset) -> ConcatDataset:
        __unsupported__("ChainDataset")


class TensorDataset(Dataset):
    def __init__(self, *tensors: Tensor) -> None:
        if len({tensor.size(0) for tensor in tensors}) > 1:
            raise AssertionError("Size mismatch between tensors")
        self.tensors = tensors

    def __len__(self) -> int:
        return self.tensors[0].size(0)

    def __getitem__(self, index: int | list[int]) -> tuple[Tensor, ...]:
        return tuple([tensor[index] for tensor in self.tensors])


class ConcatDataset(Dataset):
    def __init__(self, datasets: Iterable[Dataset]) -> None:
        self.datasets = list(datasets)
        if not self.datasets:
            raise AssertionError("datasets should not be an empty iterable")
        lengths = [len(part) for part in self.datasets]
        self.cumulative_sizes = [sum(lengths[: count + 1]) for count in range(len(lengths))]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]

    def __getitem__(self, idx: int) -> Any:
        if idx < -len(self):
            raise ValueError("absolute value of index should not exceed dataset length")
        position = idx + len(self) if idx < 0 else idx
        for part, end in zip(self.datasets, self.cumulative_sizes):
            if position < end:
                return part[position - end + len(part)]
        raise IndexError("list index out of range")


class Subset(Dataset):
    def __init__(self, dataset: Dataset, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, idx: int | list[int]) -> Any:
        return self.dataset[[self.indices[each] for each in idx] if isinstance(idx, list) else self.indices[idx]]


def _whole_shares(fractions: Sequence[float], total: int) -> list[int]:
    """Rounds down, then deals out what is left, starting with the first."""
    for position, fraction in enumerate(fractions):
        if not 0 <= fraction <= 1:
            raise ValueError(f"Fraction at index {position} is not between 0 and 1")
    counts = [int(total * fraction) for fraction in fractions]
    for extra in range(total - sum(counts)):
        counts[extra % len(counts)] += 1
    return counts


def random_split(dataset: Dataset, lengths: Sequence[float], generator: torch.Generator | None = None) -> list[Subset]:
    if 1 - 1e-9 <= sum(lengths) <= 1:
        lengths = _whole_shares(lengths, len(dataset))
    if sum(lengths) != len(dataset):
        raise ValueError("Sum of input lengths does not equal the length of the input dataset!")
    order = torch.randperm(sum(lengths), generator=generator)
    return [Subset(dataset, part.tolist()) for part in order.split(list(lengths))]
