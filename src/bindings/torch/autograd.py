"""The switches that decide whether results get a grad_fn."""

from __future__ import annotations as _annotations

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self


class enable_grad:
    _mode = True

    def __new__(cls, function: Callable[..., Any] | None = None) -> Self | Callable[..., Any]:  # type: ignore[misc]
        switch = object.__new__(cls)
        return switch(function) if callable(function) else switch

    def __enter__(self) -> None:
        self._before = torch.is_grad_enabled()
        torch._set_grad_enabled(self._mode)

    def __exit__(self, *error: object) -> None:
        torch._set_grad_enabled(self._before)

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def switched(*args: Any, **kwargs: Any) -> Any:
            with set_grad_enabled(self._mode):
                return function(*args, **kwargs)

        switched.__name__ = function.__name__
        return switched


class no_grad(enable_grad):
    _mode = False


class inference_mode(no_grad):
    def __init__(self, mode: bool = True) -> None:
        self._mode = not mode


class set_grad_enabled(enable_grad):
    """It also works as a plain call, so it switches at once."""

    def __new__(cls, mode: bool) -> Self:
        return object.__new__(cls)

    def __init__(self, mode: bool) -> None:
        self._mode = mode
        super().__enter__()

    def __enter__(self) -> None:
        torch._set_grad_enabled(self._mode)

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self.__exit__()
        return super().__call__(function)
