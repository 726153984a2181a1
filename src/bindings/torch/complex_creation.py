"""Calls of the op table that are given a complex dtype, or complex numbers."""

from __future__ import annotations as _annotations

import torch
from torch._complex_numbers import complex as Number
from torch._complex_tensors import Complex, as_step, assembled, dtype

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from bindings.hints import __unsupported__

_FILLED = "zeros ones eye full empty rand randn zeros_like ones_like".split()


def _part(value: Any, name: str) -> Any:
    """What stands for `value` in the call that makes the real or the imaginary part."""
    if isinstance(value, (list, tuple)) and not isinstance(value, torch.Size):
        return [_part(each, name) for each in value]
    if isinstance(value, Number):
        return getattr(value, name)
    return value._part if isinstance(value, dtype) else 0 if name == "imag" else value


def _pairs(name: str, op: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> torch.Tensor:
    settings = {key: _part(value, "real") for key, value in kwargs.items()}
    if name in ("rand", "randn"):
        generator = settings.pop("generator", None)
        model = torch.empty(*args, **settings)
        pairs = model.new_empty((*model.shape, 2))
        return (
            pairs.uniform_(generator=generator) if name == "rand" else pairs.normal_(0, 0.5**0.5, generator=generator)
        )
    real = op(*_part(args, "real"), **settings)
    if real.dtype not in (torch.float32, torch.float64):
        __unsupported__("complex numbers of half precision")
    if name in ("tensor", "as_tensor") and isinstance(args[0], (list, tuple, Number)):
        return assembled(real, real, op(_part(args[0], "imag"), dtype=real.dtype, device=real.device))
    if name == "full":
        return assembled(real, real, torch.full_like(real, _part(args[1], "imag")))
    model = torch.empty_like(real)
    return assembled(model, real, real if name == "empty" else torch.zeros_like(real))


def make(name: str, op: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    tensors = [each for each in args if isinstance(each, torch.Tensor)]
    is_known = name in (*_FILLED, "tensor", "as_tensor", "to", "type") and len(args) > (name == "full")
    is_tracked = kwargs.get("requires_grad") or any([each.requires_grad for each in tensors])
    is_real = any([isinstance(each, torch.dtype) for each in (*args, *kwargs.values())])
    if not is_known or is_tracked or is_real or "out" in kwargs:
        __unsupported__("this use of a complex number")
    return as_step(name, lambda: Complex(_pairs(name, op, args, kwargs)), *tensors)
