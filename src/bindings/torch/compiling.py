"""torch.compile. The function runs as it is written, and only what shows of its compiling is imitated."""

from __future__ import annotations as _annotations

from functools import wraps

import torch
from torch.autograd._native import cpu_draw_count
from torch.nn._support import label

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from bindings.hints import __unsupported__


def _relabel(result: Any, inputs: tuple[Any, ...]) -> None:
    """Which grad_fn a result gets depends on where the compiler cuts the code into graphs."""
    if isinstance(result, (tuple, list, dict)):
        for each in result.values() if isinstance(result, dict) else result:
            _relabel(each, inputs)
    elif type(result) is torch.Tensor and result._base is None and not any([result is each for each in inputs]):
        label(result, "?")


_running: list[object] = []


def is_compiling() -> bool:
    return __unsupported__("is_compiling inside compiled code") if _running else False


def _compiled(function: Callable[..., Any], backend: object) -> Callable[..., Any]:
    def run(*args: Any, **kwargs: Any) -> Any:
        draws = cpu_draw_count()
        _running.append(function)
        try:
            result = function(*args, **kwargs)
        finally:
            _running.pop()
        if backend == "inductor" and cpu_draw_count() != draws:
            __unsupported__("drawing random numbers under torch.compile, which has a generator of its own,")
        if backend != "eager":
            _relabel(result, args)
        return result

    return run


class OptimizedModule(torch.nn.Module):
    """It hands every attribute but its own on to the module that it wraps."""

    __module__ = "torch._dynamo.eval_frame"

    def __init__(self, module: torch.nn.Module, backend: object) -> None:
        super().__init__()
        self._modules["_orig_mod"] = module
        vars(self).update(forward=_compiled(module, backend))
        vars(self).pop("training")

    def __getattr__(self, name: str) -> Any:
        if "_modules" not in vars(self):
            raise AttributeError(name)
        wrapped = self._modules["_orig_mod"]
        return wrapped if name == "_orig_mod" else getattr(wrapped, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if "_orig_mod" in vars(self).get("_modules", ()) and name not in ("_orig_mod", "forward"):
            setattr(self._orig_mod, name, value)
        else:
            super().__setattr__(name, value)

    def __reduce_ex__(self, protocol: int) -> Any:
        return __unsupported__("copying or saving a compiled module")


def compile(
    model: Any = None,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: Any = "inductor",
    mode: str | None = None,
    options: dict[str, Any] | None = None,
    disable: bool = False,
) -> Any:
    if mode is not None and options is not None:
        raise RuntimeError("Either mode or options can be specified, but both can't be specified at the same time.")
    if backend not in ("inductor", "eager", "aot_eager"):
        __unsupported__("the backend {} of torch.compile", repr(backend))
    if mode not in (None, "default", "reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs"):
        __unsupported__("the mode {} of torch.compile", repr(mode))
    if model is None:
        return lambda model: compile(model, backend=backend, disable=disable)
    if disable:
        return model
    if isinstance(model, torch.nn.Module):
        return OptimizedModule(model, backend)
    return wraps(model)(_compiled(model, backend))
