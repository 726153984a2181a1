"""Python's `complex`, for programs that make complex tensors of it."""

from __future__ import annotations as _annotations

import math

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from bindings.hints import __unsupported__


def _text(part: float) -> str:
    return repr(part).removesuffix(".0")


class complex:
    __module__ = "builtins"

    def __init__(self, real: float = 0.0, imag: float = 0.0) -> None:
        if not isinstance(real, (int, float)) or not isinstance(imag, (int, float)):
            self.__refuse__()
        self.real, self.imag = float(real), float(imag)

    def __refuse__(self, *args: object) -> NoReturn:
        __unsupported__("this use of a complex number")

    __pow__ = __rpow__ = __hash__ = __refuse__

    def __repr__(self) -> str:
        if _text(self.real) == "0":
            return _text(self.imag) + "j"
        return f"({_text(self.real)}{'' if _text(self.imag)[0] == '-' else '+'}{_text(self.imag)}j)"

    def __format__(self, spec: str) -> str:
        return self.__refuse__() if spec else repr(self)

    def __eq__(self, other: Any) -> bool:
        if hasattr(type(other), "dtype"):
            self.__refuse__()
        return isinstance(other, (int, float, complex)) and _parts(self) == _parts(other)

    def __bool__(self) -> bool:
        return bool(self.real or self.imag)

    def __abs__(self) -> float:
        return math.hypot(self.real, self.imag)

    def __neg__(self) -> complex:
        return complex(-self.real, -self.imag)

    def conjugate(self) -> complex:
        return complex(self.real, -self.imag)


def _parts(number: Any) -> tuple[float, float]:
    return (number.real, number.imag) if isinstance(number, complex) else (float(number), 0.0)


def combined(name: str, a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any]:
    """The parts of a + bi and c + di, which are numbers or tensors, after an operator."""
    if name == "add":
        return a + c, b + d
    if name == "sub":
        return a - c, b - d
    if name == "mul":
        return a * c - b * d, a * d + b * c
    if not isinstance(d, float) or d:
        __unsupported__("dividing by a complex tensor")
    return a / c, b / c


def _operator(name: str, is_reflected: bool) -> Callable[[complex, Any], Any]:
    def apply(z: complex, other: Any) -> Any:
        left, right = (other, z) if is_reflected else (z, other)
        if isinstance(other, torch.Tensor):
            from torch._complex_tensors import calculation

            return calculation(name, left, right)
        if not isinstance(other, (int, float, complex)) or (name == "div" and (_parts(right)[1] or not right)):
            z.__refuse__()
        return complex(*combined(name, *_parts(left), *_parts(right)))

    return apply


for _name, _dunder in (("add", "add"), ("sub", "sub"), ("mul", "mul"), ("div", "truediv")):
    setattr(complex, f"__{_dunder}__", _operator(_name, False))
    setattr(complex, f"__r{_dunder}__", _operator(_name, True))
