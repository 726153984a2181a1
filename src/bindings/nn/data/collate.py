"""Turns a list of samples into one sample of batches."""

from __future__ import annotations as _annotations

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def _is_from_numpy(value: Any) -> bool:
    return type(value).__module__ == "numpy"


def _rebuilt(model: Any, parts: list[Any]) -> Any:
    """A container like `model` that holds `parts`. As in PyTorch, a plain tuple becomes a list."""
    if isinstance(model, dict):
        rebuilt = model.copy()
        rebuilt.update(zip(model, parts))
        return rebuilt
    return type(model)(*parts) if hasattr(model, "_fields") else parts


def default_convert(data: Any) -> Any:
    if _is_from_numpy(data):
        return torch.as_tensor(data)
    if isinstance(data, (dict, list, tuple)):
        return _rebuilt(data, [default_convert(part) for part in (data.values() if isinstance(data, dict) else data)])
    return data


def default_collate(batch: Sequence[Any]) -> Any:
    first = batch[0]
    if _is_from_numpy(first):
        return default_collate([torch.as_tensor(sample) for sample in batch])
    if isinstance(first, torch.Tensor):
        return torch._as_steps(torch.stack, batch)
    if isinstance(first, (int, float)):
        return torch._as_steps(torch.tensor, batch, dtype=torch.float64 if isinstance(first, float) else None)
    if isinstance(first, (str, bytes)):
        return batch
    if isinstance(first, dict):
        return _rebuilt(first, [default_collate([sample[key] for sample in batch]) for key in first])
    if isinstance(first, (list, tuple, range)):
        if not hasattr(first, "_fields") and len(set(map(len, batch))) > 1:
            raise RuntimeError("each element in list of batch should be of equal size")
        return _rebuilt(first, [default_collate(column) for column in zip(*batch)])
    raise TypeError(
        f"default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists; found {type(first)}"
    )
