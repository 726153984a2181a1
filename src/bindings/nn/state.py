"""Module.load_state_dict."""

from __future__ import annotations as _annotations

from collections import namedtuple
from collections.abc import Mapping

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Any

    from torch import Tensor
    from torch.nn import Module


class _IncompatibleKeys(namedtuple("IncompatibleKeys", "missing_keys unexpected_keys")):
    def __repr__(self) -> str:
        if self.missing_keys or self.unexpected_keys:
            return f"_IncompatibleKeys(missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys})"
        return "<All keys matched successfully>"


def _load_tensor(key: str, own: Tensor, given: Any) -> str | None:
    """Says what is wrong, or else copies."""
    if not isinstance(given, torch.Tensor):
        return (
            f'While copying the parameter named "{key}", expected torch.Tensor or Tensor-like object from checkpoint '
            f"but received {type(given)}"
        )
    if own.dim() == 0 and given.shape == (1,):
        given = given[0]
    if given.shape != own.shape:
        return (
            f"size mismatch for {key}: copying a param with shape {given.shape} from checkpoint, the shape in current "
            f"model is {own.shape}."
        )
    own.data.copy_(given.data)
    return None


def _strangers(module: Module, prefix: str, keys: Collection[str]) -> Iterator[str]:
    """The keys below `prefix` that name nothing of the module's."""
    own = dict(module._own_state())
    for key in keys:
        if key.startswith(prefix):
            first, dot, _ = key[len(prefix) :].partition(".")
            if first not in (module._modules if dot else own):
                yield key


def _keys_line(kind: str, keys: Collection[str]) -> list[str]:
    listed = ", ".join([f'"{key}"' for key in keys])
    return [f"{kind} key(s) in state_dict: {listed}. "] if keys else []


def load(root: Module, state: Mapping[str, Tensor], strict: bool) -> _IncompatibleKeys:
    if not isinstance(state, Mapping):
        raise TypeError(f"Expected state_dict to be dict-like, got {type(state)}.")
    missing, unexpected, problems = [], [], []
    for path, module in root.named_modules(remove_duplicate=False):
        prefix = path and path + "."
        for name, own in module._own_state():
            key = prefix + name
            if key in state:
                problems.append(_load_tensor(key, own, state[key]))
            # Early checkpoints had no batch count, so only one that `state_dict` marked as recent must have it.
            elif name != "num_batches_tracked" or path in getattr(state, "_metadata", ()):
                missing.append(key)
        unexpected += _strangers(module, prefix, state)
    lines = _keys_line("Missing", missing) + _keys_line("Unexpected", unexpected) if strict else []
    lines += [problem for problem in problems if problem]
    if lines:
        raise RuntimeError("\n\t".join([f"Error(s) in loading state_dict for {type(root).__name__}:", *lines]))
    return _IncompatibleKeys(missing, unexpected)
