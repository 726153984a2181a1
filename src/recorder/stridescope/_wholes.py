"""What PyTorch does in Python or TorchScript and is one step all the same. A mode sees only its insides, or nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch
from torch.nn.utils import rnn
from torch.utils.data._utils import collate

from . import _layers
from ._ops import LAYERS, Op

FUNCTIONS = (
    torch.nested.as_nested_tensor,
    torch.nested.narrow,
    torch.nested.nested_tensor,
    torch.nested.nested_tensor_from_jagged,
    rnn.invert_permutation,
    rnn.pack_padded_sequence,
    rnn.pack_sequence,
    rnn.pad_packed_sequence,
    rnn.pad_sequence,
    rnn.unpack_sequence,
    rnn.unpad_sequence,
    collate.collate,
    collate.collate_tensor_fn,
    *(kind.forward for kind in _layers.KINDS),
)


class Whole(NamedTuple):
    """The call as it is noted."""

    op: Op
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]


def _are_lists_of_numbers(batch: object) -> bool:
    first = batch[0] if isinstance(batch, (list, tuple)) and batch else None
    if not isinstance(batch, (list, tuple)) or type(first) is not list or len(first) < 2:
        return False
    is_even = all(type(each) is list and len(each) == len(first) for each in batch)
    return is_even and all(isinstance(item, (int, float)) for item in first)


def whole_of(function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Whole | None:
    """None if this call is to be recorded from the inside."""
    name = function.__name__
    if name == "forward":
        kind = _layers.whole_kind(args[0], args[1:], kwargs)
        return Whole(Op(LAYERS, kind.__name__), args, kwargs) if kind else None
    if name == "__call__":
        return Whole(Op("", "scripted"), args[1:], kwargs)
    if name == "collate_tensor_fn":  # In a worker it stacks into shared memory, which is nothing to the program.
        return Whole(Op("torch", "stack"), args[:1], {})
    if name == "collate":
        is_turned = args and _are_lists_of_numbers(args[0])
        return Whole(Op("torch.utils.data", "default_collate"), args[:1], {}) if is_turned else None
    return Whole(Op(function.__module__, name), args, kwargs)
