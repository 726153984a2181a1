"""The tensors that `state_dict` gives and `load_state_dict` takes, by their keys. No values are kept."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch
from torch import nn

from ._log import Json
from ._modules import dotted, parts_of

MOST_LISTED = 4000
LONGEST_KEY = 400


def _entry(key: str, value: object, fate: str, storages: dict[int, int]) -> Json:
    entry: Json = {"name": key[:LONGEST_KEY], "fate": fate, "storage": -1}
    if isinstance(value, torch.Tensor) and not nn.parameter.is_lazy(value) and not value.is_nested:
        address = value.untyped_storage()._cdata if value.layout is torch.strided else id(value)
        entry.update(dtype=str(value.dtype).removeprefix("torch."), shape=tuple(value.shape))
        entry.update(size=value.numel() * value.element_size(), storage=storages.setdefault(address, len(storages)))
    return entry


def _own_tensors(module: nn.Module) -> dict[str, torch.Tensor]:
    """Unlike `state_dict`, this runs none of the program's hooks."""
    own = {}
    for path, part in parts_of(module):
        for name, tensor in (*part._parameters.items(), *part._buffers.items()):
            if tensor is not None and name not in part._non_persistent_buffers_set:
                own[dotted(path, name)] = tensor
    return own


def _listing(entries: list[Json]) -> Json:
    count = len(entries)
    if count > MOST_LISTED:
        entries = sorted(entries, key=lambda entry: entry["fate"] == "fits")[:MOST_LISTED]
    return {"count": count, "tensors": entries}


def taken_listing(module: nn.Module, state: Mapping[str, Any], prefix: str) -> Json:
    own, storages = _own_tensors(module), dict[int, int]()
    tensors = ((key, value) for key, value in state.items() if isinstance(value, torch.Tensor))
    fates = ((key, value, "fits" if key.removeprefix(prefix) in own else "unexpected") for key, value in tensors)
    return _listing([_entry(*each, storages) for each in fates])


def loaded_listing(module: nn.Module, state: Mapping[str, Any], outcome: Any) -> Json:
    """`outcome` is what the call gave or raised. Only that tells what hooks have made of the keys."""
    own, storages = _own_tensors(module), dict[int, int]()
    lines = str(outcome).split("\n\t") if isinstance(outcome, Exception) else []

    def keys(kind: str) -> list[str]:
        listed = (line.split('"')[1::2] for line in lines if line.startswith(f"{kind} key(s) in state_dict"))
        return next(listed, getattr(outcome, f"{kind.lower()}_keys", []))

    unexpected = set(keys("Unexpected"))
    misfits = {line.removeprefix("size mismatch for ").partition(": copying")[0] for line in lines}
    entries = []
    for key, value in state.items():
        if key in misfits and key in own:
            entries.append({**_entry(key, value, "other_shape", storages), "wanted_shape": tuple(own[key].shape)})
        elif key in unexpected or isinstance(value, torch.Tensor):
            entries.append(_entry(str(key), value, "unexpected" if key in unexpected else "fits", storages))
    return _listing(entries + [_entry(key, own.get(key), "missing", storages) for key in keys("Missing")])
