"""Shapes, axes, and the order in which the axes of a new array lie in memory, slowest first."""

from __future__ import annotations as _annotations

from operator import index

import numpy._native as native
from numpy._native import strided

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    import numpy
    from numpy import generic, ndarray
    from torch import Tensor

    from bindings.hints import Shape, Sizes


class AxisError(ValueError, IndexError):
    __module__ = "numpy.exceptions"


def shape_text(shape: Sequence[int]) -> str:
    return str(tuple(shape)).replace(" ", "")


def is_several(value: object) -> bool:
    return isinstance(value, (tuple, list, range)) or getattr(value, "ndim", 0) > 0


def integers(value: Sizes) -> Shape:
    if is_several(value):
        return tuple([index(item) for item in value])
    if isinstance(value, float):
        raise TypeError(f"expected a sequence of integers or a single integer, got '{value!r}'")
    return (index(value),)


def to_shape(value: Sizes) -> Shape:
    shape = integers(value)
    if shape and min(shape) < 0:
        raise ValueError("negative dimensions are not allowed")
    return shape


def to_axis(axis: int, rank: int, prefix: str = "") -> int:
    axis = index(axis)
    if not -rank <= axis < rank:
        raise AxisError(f"{prefix}axis {axis} is out of bounds for array of dimension {rank}")
    return axis % rank


def to_axes(axes: Sizes, rank: int, repeated: str = "repeated axis", prefix: str = "") -> list[int]:
    axes = [to_axis(axis, rank, prefix) for axis in (axes if is_several(axes) else [axes])]
    if len(set(axes)) < len(axes):
        raise ValueError(repeated)
    return axes


def replaced(items: Sequence[Any], axis: int, *new: Any) -> tuple[Any, ...]:
    return (*items[:axis], *new, *items[axis + 1 :])


def permuted(a: ndarray, axes: Sequence[int]) -> ndarray:
    sizes, steps = a._sizes, a._steps
    return strided(a, [sizes[axis] for axis in axes], [steps[axis] for axis in axes])


def common_shape(shapes: Sequence[Shape]) -> Shape | None:
    """None when they do not broadcast."""
    result = [1] * max([len(shape) for shape in shapes])
    for shape in shapes:
        for axis, size in enumerate(shape, len(result) - len(shape)):
            if size != 1:
                if result[axis] not in (1, size):
                    return None
                result[axis] = size
    return tuple(result)


def fits(shape: Shape, target: Shape) -> bool:
    return shape == target or common_shape([shape, target]) == target


def broadcast_shape(arrays: Sequence[ndarray]) -> Shape:
    shapes = [a._sizes for a in arrays]
    shape = common_shape(shapes)
    if shape is None:
        listed = "".join([shape_text(each) + " " for each in shapes])
        raise ValueError("operands could not be broadcast together with shapes " + listed)
    return shape


def moving_steps(a: ndarray, rank: int) -> list[int]:
    """The steps of a broadcast array: 0 along every axis of size 1."""
    return [0] * (rank - a.ndim) + [step * (size != 1) for size, step in zip(a._sizes, a._steps)]


def insertion_sorted(axes: Iterable[int], verdicts: Callable[..., Any]) -> list[int]:
    """An axis moves ahead of another when every array with a verdict agrees. Pairs without one are passed over."""
    order = []
    for axis in axes:
        place = len(order)
        for earlier in reversed(range(place)):
            votes = verdicts(axis, order[earlier])
            if not all(votes):
                break
            if votes:
                place = earlier
        order.insert(place, axis)
    return order


def iteration_order(arrays: Sequence[ndarray], rank: int) -> Sequence[int]:
    """The order that elementwise ops and reductions give their result."""
    if rank < 2 or all([a._is_c for a in arrays]):
        return range(rank)
    steps = [moving_steps(a, rank) for a in arrays]
    is_faster = lambda i, j: [abs(each[i]) < abs(each[j]) for each in steps if each[i] and each[j]]
    return insertion_sorted(reversed(range(rank)), is_faster)[::-1]


def named_order(order: str, rank: int, model: ndarray | None = None) -> Sequence[int]:
    """C, F, or after a model: A for whichever of them it is in, K for its own order."""
    if not isinstance(order, str):
        raise TypeError(f"order must be str, not {type(order).__name__}")
    letter = order.upper()
    if letter not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    if letter in "AK":
        if model is None:
            raise ValueError("only 'C' or 'F' order is permitted")
        if letter == "K" and not model._is_c and not model._is_f:
            steps = model._steps
            return sorted(range(rank), key=lambda axis: -abs(steps[axis]))
        letter = "F" if model._is_f and not model._is_c else "C"
    return range(rank) if letter == "C" else range(rank)[::-1]


def allocate(shape: Sequence[int], dtype: numpy.dtype, axes: Sequence[int] | None = None) -> ndarray:
    return native.allocate(shape, dtype._element, range(len(shape)) if axes is None else axes)


def copied(a: ndarray, dtype: numpy.dtype | None = None, order: str = "K") -> ndarray:
    return native.store(allocate(a._sizes, dtype or a.dtype, named_order(order, a.ndim, a)), a)


def from_kernel(tensor: Tensor, axes: Sequence[int] | None = None) -> ndarray:
    """The new tensor that one of PyTorch's ops returned, as an array that lies in memory as NumPy's would."""
    a = native.array_of(tensor)
    return a if a.ndim == 0 else native.store(allocate(a._sizes, a.dtype, axes), a)


def unwrapped(a: ndarray) -> ndarray | generic:
    """A result of rank 0 is a scalar."""
    return a if a.ndim else native.scalar_of(a.dtype.type, a)
