"""Sums, extremes and their kin. The axes that remain keep their order in memory."""

from __future__ import annotations as _annotations

from math import prod

import numpy
import torch
from numpy._arrays import asarray, publish
from numpy._dtypes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT64, to_dtype
from numpy._layouts import allocate, from_kernel, iteration_order, permuted, to_axes, unwrapped
from numpy._native import computes, running_sums, store, tensor_of, unsupported
from numpy._positions import along, flat_or_along

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from numpy import generic, ndarray
    from torch import Tensor

    from bindings.hints import DTypeLike, Sizes


def reduced_axes(a: ndarray, axis: Sizes | None) -> Sequence[int]:
    if isinstance(axis, list):
        raise TypeError("'list' object cannot be interpreted as an integer")
    if axis is None or a.ndim == 0 and axis in (0, -1):
        return range(a.ndim)
    return to_axes(axis, a.ndim, "duplicate value in 'axis'")


def reduce(
    a: ndarray, axis: Sizes | None, keepdims: bool, dtype: numpy.dtype, kernel: Callable[[Tensor], Tensor]
) -> ndarray | generic:
    """The kernel takes (lines, runs, length), where a run is what NumPy's innermost loop reduces at one go."""
    axes, order, sizes = reduced_axes(a, axis), iteration_order([a], a.ndim), a._sizes
    kept = [i for i in range(a.ndim) if i not in axes]
    length = 1
    for i in reversed(order):
        if i in kept and sizes[i] != 1:
            break
        length *= sizes[i]
    lines = tensor_of(permuted(a, kept + [i for i in order if i in axes]), dtype._element)
    runs = prod([sizes[i] for i in axes]) // (length or 1)
    values = kernel(lines.reshape(prod([sizes[i] for i in kept]), runs, length))
    shown = range(a.ndim) if keepdims else kept
    shape = [sizes[i] if i in kept else 1 for i in shown]
    return unwrapped(from_kernel(values.reshape(shape), [shown.index(i) for i in order if i in shown]))


def total_dtype(a: ndarray, dtype: DTypeLike | None) -> numpy.dtype:
    if dtype is None and a.dtype.kind == "u":
        unsupported("a sum or product of uint8, which has the dtype uint64,")
    return to_dtype(dtype, a.dtype if a.dtype.kind == "f" else INT64)


def add_up(lines: Tensor) -> Tensor:
    if lines.is_floating_point() and lines.numel():
        return tensor_of(running_sums(lines, 0.0))[:, -1]
    return lines.sum((1, 2)).to(lines.dtype)


@publish(computes, "sum", method=True)
def total(
    a: ndarray, axis: Sizes | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> ndarray | generic:
    return reduce(a, axis, keepdims, total_dtype(a, dtype), add_up)


@publish(computes, "prod", method=True)
def product(
    a: ndarray, axis: Sizes | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> ndarray | generic:
    return reduce(a, axis, keepdims, total_dtype(a, dtype), lambda lines: lines.flatten(1).prod(1).to(lines.dtype))


def divided(totals: ndarray | generic, count: int) -> ndarray | generic:
    return (totals / FLOAT64.type(count)).astype(totals.dtype)


def count_along(a: ndarray, axis: Sizes | None) -> int:
    return prod([a._sizes[i] for i in reduced_axes(a, axis)])


@publish(computes, "mean", method=True)
def mean(
    a: ndarray, axis: Sizes | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> ndarray | generic:
    if axis is not None and a.ndim == 0:
        to_axes(axis, 0)  # Unlike a sum, it has no axis to offer.
    dtype = to_dtype(dtype, a.dtype if a.dtype.kind == "f" else FLOAT64)
    totals = total(a, axis, FLOAT32 if dtype is FLOAT16 else dtype, keepdims=keepdims)
    return divided(totals, count_along(a, axis)).astype(dtype)


@publish(computes, "var", method=True)
def variance(a: ndarray, axis: Sizes | None = None, *, ddof: int = 0, keepdims: bool = False) -> ndarray | generic:
    gaps = asarray(a - mean(a, axis, keepdims=True))
    return divided(total(asarray(gaps * gaps), axis, keepdims=keepdims), max(count_along(a, axis) - ddof, 0))


publish(computes, "std", method=True)(lambda a, axis=None, **options: numpy.sqrt(variance(a, axis, **options)))


def define_extreme(name: str) -> None:
    def extreme(a: ndarray, axis: Sizes | None = None, *, keepdims: bool = False) -> ndarray | generic:
        if count_along(a, axis) == 0:
            raise ValueError(f"zero-size array to reduction operation {name}imum which has no identity")
        return reduce(a, axis, keepdims, a.dtype, lambda lines: getattr(lines, "a" + name)((1, 2)))

    def position(a: ndarray, axis: int | None = None, *, keepdims: bool = False) -> ndarray | generic:
        lines, along_axis = flat_or_along(a, axis)
        if lines._sizes[along_axis] == 0:
            raise ValueError(f"attempt to get arg{name} of an empty sequence")
        found = getattr(tensor_of(lines, torch.uint8 if a.dtype is BOOL else None), "arg" + name)(along_axis, keepdims)
        return unwrapped(from_kernel(found.reshape([1] * a.ndim) if keepdims and lines is not a else found))

    publish(computes, name, method=True)(extreme)
    publish(computes, "arg" + name, method=True)(position)
    setattr(numpy, "a" + name, getattr(numpy, name))


def define_test(name: str) -> None:
    @publish(computes, name, method=True)
    def test(a: ndarray, axis: Sizes | None = None, *, keepdims: bool = False) -> ndarray | generic:
        return reduce(a, axis, keepdims, BOOL, lambda lines: getattr(lines.flatten(1), name)(1))


define_extreme("max")
define_extreme("min")
define_test("any")
define_test("all")
publish(computes, "count_nonzero")(lambda a, axis=None, **options: total(asarray(a, BOOL), axis, **options))
publish(computes, "trace", method=True)(
    lambda a, offset=0, axis1=0, axis2=1: total(a.diagonal(offset, axis1, axis2), -1)
)


def accumulate(a: ndarray, axis: int | None, dtype: DTypeLike | None, kernel: Callable[[Tensor], Tensor]) -> ndarray:
    dtype = total_dtype(a, dtype)
    a, axis = flat_or_along(a, axis)
    result = allocate(a._sizes, dtype, iteration_order([a], a.ndim))
    if a.size:
        lines = tensor_of(a.swapaxes(axis, -1), dtype._element)
        store(result.swapaxes(axis, -1), kernel(lines.reshape(-1, lines.shape[-1], 1)).reshape(lines.shape))
    return result


@publish(computes, "cumsum", method=True)
def cumsum(a: ndarray, axis: int | None = None, dtype: DTypeLike | None = None) -> ndarray:
    def totals(lines: Tensor) -> Tensor:
        return tensor_of(running_sums(lines, -0.0)) if lines.is_floating_point() else lines.cumsum(1)

    return accumulate(a, axis, dtype, totals)


publish(computes, "cumprod", method=True)(
    lambda a, axis=None, dtype=None: accumulate(a, axis, dtype, lambda x: x.cumprod(1))
)


@publish(computes, "diff")
def diff(a: ndarray, n: int = 1, axis: int = -1) -> ndarray:
    a = asarray(a)
    if a.ndim == 0 or n < 0:
        unsupported("np.diff of a scalar or of a negative order")
    axis = flat_or_along(a, axis)[1]
    for _ in range(n):
        later, earlier = a[along(axis, slice(1, None))], a[along(axis, slice(-1))]
        a = later != earlier if a.dtype is BOOL else later - earlier
    return a
