from __future__ import annotations as _annotations

import torch
from torch.nn._support import swap_generator
from torch.utils.data._collate import default_collate, default_convert
from torch.utils.data.dataset import IterableDataset
from torch.utils.data.sampler import BatchSampler, RandomSampler, SequentialSampler, batch_count, draw_seed, in_batches

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Self

    from torch.utils.data import Dataset

    from bindings.hints import __note__, __unsupported__


def _check_order(
    is_stream: bool,
    batch_size: int | None,
    shuffle: bool | None,
    sampler: Iterable[Any] | None,
    batch_sampler: Iterable[Any] | None,
    drop_last: bool,
) -> None:
    if is_stream:
        for name, value in (("shuffle", shuffle or None), ("sampler", sampler), ("batch_sampler", batch_sampler)):
            if value is not None:
                raise ValueError(
                    f"DataLoader with IterableDataset: expected unspecified {name} option, but got {name}={value}"
                )
    if shuffle and sampler is not None:
        raise ValueError("sampler option is mutually exclusive with shuffle")
    if batch_sampler is not None and (batch_size != 1 or shuffle or sampler is not None or drop_last):
        raise ValueError("batch_sampler option is mutually exclusive with batch_size, shuffle, sampler, and drop_last")
    if batch_size is None and drop_last:
        raise ValueError("batch_size=None option disables auto-batching and is mutually exclusive with drop_last")


def _check_workers(
    count: int,
    is_stream: bool,
    worker_init_fn: Callable[[int], None] | None,
    prefetch_factor: int | None,
    persistent_workers: bool,
) -> None:
    if count < 0:
        raise ValueError("num_workers option should be non-negative; use num_workers=0 to disable multiprocessing.")
    if count == 0 and prefetch_factor is not None:
        raise ValueError(
            "prefetch_factor option could only be specified in multiprocessing.let num_workers > 0 to enable "
            "multiprocessing, otherwise set prefetch_factor to None."
        )
    if count == 0 and persistent_workers:
        raise ValueError("persistent_workers option needs num_workers > 0")
    if count > 0 and (worker_init_fn or persistent_workers):
        __unsupported__("a DataLoader with worker_init_fn or persistent_workers")
    if count > 1 and is_stream:
        __unsupported__("several workers on an IterableDataset")
    if count > 0:
        __note__(
            "The DataLoader's workers take turns in this one process, so they share the dataset and what it prints."
        )


class DataLoader:
    __real_names__ = "check_worker_number_rationality multiprocessing_context in_order pin_memory_device"

    def __init__(
        self,
        dataset: Dataset,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Any] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[..., Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        multiprocessing_context: object = None,
        generator: torch.Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        is_stream = isinstance(dataset, IterableDataset)
        _check_workers(num_workers, is_stream, worker_init_fn, prefetch_factor, persistent_workers)
        _check_order(is_stream, batch_size, shuffle, sampler, batch_sampler, drop_last)
        if sampler is None:
            sampler = RandomSampler(dataset, generator=generator) if shuffle else SequentialSampler(dataset)
        if batch_sampler is not None:
            batch_size = None
        elif batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        vars(self).update(dataset=dataset, batch_size=batch_size, sampler=sampler, batch_sampler=batch_sampler)
        vars(self).update(num_workers=num_workers, collate_fn=collate_fn, pin_memory=pin_memory, drop_last=drop_last)
        vars(self).update(timeout=timeout, generator=generator, worker_init_fn=worker_init_fn)
        vars(self).update(prefetch_factor=prefetch_factor or (2 if num_workers else None), persistent_workers=False)

    def __class_getitem__(cls, item: object) -> type:
        return cls

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("dataset", "batch_size", "sampler", "batch_sampler", "drop_last") and name in vars(self):
            raise ValueError(f"{name} attribute should not be set after {type(self).__name__} is initialized")
        object.__setattr__(self, name, value)

    def _order(self) -> Iterable[Any]:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def __len__(self) -> int:
        if isinstance(self.dataset, IterableDataset):
            return batch_count(len(self.dataset), self.batch_size or 1, self.drop_last)
        return len(self._order())

    def __iter__(self) -> _SingleProcessDataLoaderIter:
        return (_MultiProcessingDataLoaderIter if self.num_workers else _SingleProcessDataLoaderIter)(self)


class _SingleProcessDataLoaderIter:
    """`_pending` gives, for each batch, its indices or, from a stream, its samples."""

    def __init__(self, loader: DataLoader) -> None:
        self._loader = loader
        self._is_stream = isinstance(loader.dataset, IterableDataset)
        self._pending = None if self._is_stream else iter(loader._order())
        # The seed for workers is drawn even when there are none.
        self._base_seed = draw_seed(loader.generator)
        if self._is_stream:
            samples = iter(loader.dataset)
            self._pending = in_batches(samples, loader.batch_size, loader.drop_last) if loader.batch_size else samples

    def __iter__(self) -> Self:
        return self

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        return self._load(next(self._pending))

    def _load(self, wanted: int | list[int]) -> Any:
        dataset = self._loader.dataset
        if self._is_stream:
            samples = wanted
        elif self._loader.batch_sampler is None:
            samples = dataset[wanted]
        elif getattr(type(dataset), "__getitems__", None):
            samples = dataset.__getitems__(wanted)
        else:
            samples = [dataset[index] for index in wanted]
        return self._loader.collate_fn(samples)


class _MultiProcessingDataLoaderIter(_SingleProcessDataLoaderIter):
    """Workers take the batches in turn. Each has a generator of its own, and the indices are drawn ahead."""

    def __init__(self, loader: DataLoader) -> None:
        super().__init__(loader)
        if not self._is_stream:
            self._pending = iter(list(loader._order()))
        self._workers = [torch.Generator().manual_seed(self._base_seed + n) for n in range(loader.num_workers)]

    def __next__(self) -> Any:
        worker = self._workers.pop(0)
        self._workers.append(worker)
        swap_generator(worker)
        try:
            return super().__next__()
        finally:
            swap_generator(worker)
