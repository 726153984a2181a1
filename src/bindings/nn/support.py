"""What the layers and functions share. The native part of this module is in modules.cpp."""

from __future__ import annotations as _annotations

import torch
from torch.nn._support import dtype_in_errors

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from torch import Tensor
    from torch.nn import Module

    from bindings.hints import Device, Sizes


# Library code leaves no steps unless it asks: `as_steps(op, ...)` shows the op as if the user had called it.
as_steps = torch._as_steps
as_one_step = torch._as_one_step
step_if_failing = torch._step_if_failing
# `raise caused(error, kind, ...)` tells the picture why. See bindings/causes.hpp.
caused = torch._caused


def one_step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates a function that is made of several ops, and is recorded as one."""
    name = function.__name__

    def recorded(*args: Any, **kwargs: Any) -> Any:
        for operand in (*args, *kwargs.values()):
            if type(operand).__name__ == "NestedTensor" and isinstance(operand, torch.Tensor):
                return operand._run_op(name, recorded, *args, **kwargs)
        return as_one_step(name, function, *args, **kwargs)

    recorded.__name__ = name
    return recorded


def shows(names: str) -> Callable[[Module], str]:
    """An `extra_repr` that lists these attributes."""
    return lambda self: ", ".join([f"{name}={getattr(self, name)}" for name in names.split()])


def changed_settings(layer: Module, **defaults: object) -> str:
    """The end of an `extra_repr` that leaves out what is as usual."""
    settings = [(name, getattr(layer, name), usual) for name, usual in defaults.items()]
    return "".join([f", {name}={value}" for name, value, usual in settings if value != usual])


def for_each_rank(name: str, base: type, **members: object) -> list[type]:
    """The classes <name>1d, <name>2d and <name>3d, which differ only in `_rank`."""
    members["__module__"] = base.__module__
    return [type(f"{name}{rank}d", (base,), {"_rank": rank, **members}) for rank in (1, 2, 3)]


def per_axis(value: Sizes, rank: int) -> tuple[int, ...]:
    return tuple(value) if isinstance(value, (tuple, list)) else (value,) * rank  # type: ignore[return-value]


def new_parameter(sizes: Sizes, device: Device | None, dtype: torch.dtype | None) -> Tensor:
    return torch.nn.Parameter(torch.empty(sizes, device=device, dtype=dtype))


def draw_uniformly(parameters: Iterable[Tensor | None], count: int) -> None:
    """How most layers start: within 1 / sqrt(count) of zero."""
    bound = 1 / count**0.5 if count > 0 else 0
    for parameter in parameters:
        if parameter is not None:
            parameter.detach().uniform_(-bound, bound)


def type_in_errors(value: object) -> str:
    if isinstance(value, torch.Tensor):
        return value.type()
    if type(value).__name__ == "generator":
        return value.__qualname__
    named = value if isinstance(value, type) or type(value) is type(one_step) else type(value)
    if type(value) is type(len) and value is torch.nn.functional.__dict__.get(value.__name__):
        return "torch.nn.functional." + value.__name__
    return named.__qualname__ if named.__module__ == "builtins" else f"{named.__module__}.{named.__qualname__}"


def check_tensors(kernel: str, **arguments: object) -> None:
    """The arguments are the kernel's first, in order."""
    for position, (name, value) in enumerate(arguments.items(), 1):
        if not isinstance(value, torch.Tensor):
            found = "numpy.ndarray" if type(value).__name__ == "ndarray" else type(value).__name__
            raise TypeError(f"{kernel}(): argument '{name}' (position {position}) must be Tensor, not {found}")


def surely(condition: Tensor | bool) -> bool:
    """For a check of values, which passes where they are not known."""
    return torch._is_known(condition) and bool(condition)


def check_floating(kernel: str, tensor: Tensor) -> None:
    if not tensor.is_floating_point():
        raise NotImplementedError(f"\"{kernel}\" not implemented for '{dtype_in_errors(tensor)}'")


def chosen_reduction(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    """The two flags are the older spelling, and win when either is given."""
    if size_average is None and reduce is None:
        return reduction
    if reduce is not None and not reduce:
        return "none"
    return "mean" if size_average is None or size_average else "sum"


def check_reduction(reduction: str) -> None:
    if reduction not in ("none", "mean", "sum", "elementwise_mean"):
        raise ValueError(f"{reduction} is not a valid value for reduction")


def reduced(losses: Tensor, reduction: str) -> Tensor:
    check_reduction(reduction)
    if reduction == "none":
        return losses
    return losses.sum() if reduction == "sum" else losses.mean()
