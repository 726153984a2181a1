"""PackedSequence. The functions of torch.nn.utils.rnn come from the op table."""

from __future__ import annotations as _annotations

import torch
from torch.nn.utils.rnn import PackedSequence_, invert_permutation

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

    from torch import Tensor


def _cast_to(dtype: torch.dtype) -> Callable[[PackedSequence], PackedSequence]:
    return lambda self: self.to(dtype)


class PackedSequence(PackedSequence_):
    def __new__(
        cls,
        data: Tensor,
        batch_sizes: Tensor | None = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        if batch_sizes is None:
            if not isinstance(data, (list, tuple)) or len(data) != 2:
                raise AssertionError("Expected data to be a list or tuple of length 2")
            data, batch_sizes = data
        elif not isinstance(batch_sizes, torch.Tensor):
            raise AttributeError(f"'{type(batch_sizes).__name__}' object has no attribute 'device'")
        elif not batch_sizes.is_cpu:
            raise ValueError(
                "batch_sizes should always be on CPU. Instances of PackedSequence should never be created manually. "
                "They should be instantiated by functions like pack_sequence and pack_padded_sequences in "
                "nn.utils.rnn. https://pytorch.org/docs/stable/nn.html#torch.nn.utils.rnn.pack_sequence"
            )
        return tuple.__new__(cls, (data, batch_sizes, sorted_indices, unsorted_indices))

    def to(self, *args: Any, **kwargs: Any) -> Self:
        data = torch._as_steps(self.data.to, *args, **kwargs)
        if data is self.data:
            return self
        orders = [None if order is None else torch._as_steps(order.to, data.device) for order in self[2:]]
        return type(self)(data, self.batch_sizes, *orders)

    def cuda(self, *args: Any, **kwargs: Any) -> Self:
        return self.to(self.data.new_empty(0).cuda(*args, **kwargs).device)

    def cpu(self) -> Self:
        return self.to("cpu")

    @property
    def is_cuda(self) -> bool:
        return self.data.is_cuda

    double = _cast_to(torch.double)
    float = _cast_to(torch.float)
    half = _cast_to(torch.half)
    long = _cast_to(torch.long)
    int = _cast_to(torch.int)
    short = _cast_to(torch.short)
    char = _cast_to(torch.int8)
    byte = _cast_to(torch.uint8)

    __real_names__ = "pin_memory is_pinned"
