"""Optimizers can be set up, as most model code does before the part about shapes. There are no gradients to step by."""

from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from bindings.hints import __unsupported__


class Optimizer:
    __real_names__ = "add_param_group defaults load_state_dict param_groups state state_dict"

    def __init__(self, params: Iterable[Any], *settings: Any, **named_settings: Any) -> None:
        if not list(params):
            raise ValueError("optimizer got an empty parameter list")

    def zero_grad(self, set_to_none: bool = True) -> None:
        """No gradient is ever set."""

    def step(self, closure: Any = None) -> None:
        __unsupported__("an optimizer's step()")

    def __repr__(self) -> str:
        return __unsupported__("printing an optimizer")


class SGD(Optimizer): ...


class Adam(Optimizer): ...


class AdamW(Optimizer): ...


class Adagrad(Optimizer): ...


class RMSprop(Optimizer): ...
