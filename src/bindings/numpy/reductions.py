"""Sums, extremes and their kin. The axes that remain keep their order in memory."""

from math import prod

import numpy
import torch
from numpy._arrays import asarray, publish
from numpy._dtypes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT64, to_dtype
from numpy._layouts import allocate, from_kernel, iteration_order, permuted, to_axes, unwrapped
from numpy._native import computes, running_sums, store, tensor_of, unsupported
from numpy._positions import along, flat_or_along


def reduced_axes(a, axis):
    if isinstance(axis, list):
        raise TypeError("'list' object cannot be interpreted as an integer")
    if axis is None or a.ndim == 0 and axis in (0, -1):
        return range(a.ndim)
    return to_axes(axis, a.ndim, "duplicate value in 'axis'")


def reduce(a, axis, keepdims, dtype, kernel):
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


def total_dtype(a, dtype):
    if dtype is None and a.dtype.kind == "u":
        unsupported("a sum or product of uint8, which has the dtype uint64,")
    return to_dtype(dtype, a.dtype if a.dtype.kind == "f" else INT64)


def add_up(lines):
    if lines.is_floating_point() and lines.numel():
        return tensor_of(running_sums(lines))[:, -1]
    return lines.sum((1, 2)).to(lines.dtype)


@publish(computes, "sum", method=True)
def total(a, axis=None, dtype=None, *, keepdims=False):
    return reduce(a, axis, keepdims, total_dtype(a, dtype), add_up)


@publish(computes, "prod", method=True)
def product(a, axis=None, dtype=None, *, keepdims=False):
    return reduce(a, axis, keepdims, total_dtype(a, dtype), lambda lines: lines.flatten(1).prod(1).to(lines.dtype))


def divided(totals, count):
    return (totals / FLOAT64.type(count)).astype(totals.dtype)


def count_along(a, axis):
    return prod([a._sizes[i] for i in reduced_axes(a, axis)])


@publish(computes, "mean", method=True)
def mean(a, axis=None, dtype=None, *, keepdims=False):
    dtype = to_dtype(dtype, a.dtype if a.dtype.kind == "f" else FLOAT64)
    totals = total(a, axis, FLOAT32 if dtype is FLOAT16 else dtype, keepdims=keepdims)
    return divided(totals, count_along(a, axis)).astype(dtype)


@publish(computes, "var", method=True)
def variance(a, axis=None, *, ddof=0, keepdims=False):
    gaps = asarray(a - mean(a, axis, keepdims=True))
    return divided(total(asarray(gaps * gaps), axis, keepdims=keepdims), max(count_along(a, axis) - ddof, 0))


publish(computes, "std", method=True)(lambda a, axis=None, **options: numpy.sqrt(variance(a, axis, **options)))


def define_extreme(name):
    def extreme(a, axis=None, *, keepdims=False):
        if count_along(a, axis) == 0:
            raise ValueError(f"zero-size array to reduction operation {name}imum which has no identity")
        return reduce(a, axis, keepdims, a.dtype, lambda lines: getattr(lines, "a" + name)((1, 2)))

    def position(a, axis=None, *, keepdims=False):
        lines, along_axis = flat_or_along(a, axis)
        if lines._sizes[along_axis] == 0:
            raise ValueError(f"attempt to get arg{name} of an empty sequence")
        found = getattr(tensor_of(lines, torch.uint8 if a.dtype is BOOL else None), "arg" + name)(along_axis, keepdims)
        return unwrapped(from_kernel(found.reshape([1] * a.ndim) if keepdims and lines is not a else found))

    publish(computes, name, method=True)(extreme)
    publish(computes, "arg" + name, method=True)(position)
    setattr(numpy, "a" + name, getattr(numpy, name))


def define_test(name):
    @publish(computes, name, method=True)
    def test(a, axis=None, *, keepdims=False):
        return reduce(a, axis, keepdims, BOOL, lambda lines: getattr(lines.flatten(1), name)(1))


define_extreme("max")
define_extreme("min")
define_test("any")
define_test("all")
publish(computes, "count_nonzero")(lambda a, axis=None, **options: total(asarray(a, BOOL), axis, **options))
publish(computes, "trace", method=True)(lambda a, offset=0, axis1=0, axis2=1: total(a.diagonal(offset, axis1, axis2), -1))


def accumulate(a, axis, dtype, kernel):
    dtype = total_dtype(a, dtype)
    a, axis = flat_or_along(a, axis)
    result = allocate(a._sizes, dtype, iteration_order([a], a.ndim))
    if a.size:
        lines = tensor_of(a.swapaxes(axis, -1), dtype._element)
        store(result.swapaxes(axis, -1), kernel(lines.reshape(-1, lines.shape[-1], 1)).reshape(lines.shape))
    return result


@publish(computes, "cumsum", method=True)
def cumsum(a, axis=None, dtype=None):
    return accumulate(a, axis, dtype, lambda x: tensor_of(running_sums(x)) if x.is_floating_point() else x.cumsum(1))


publish(computes, "cumprod", method=True)(lambda a, axis=None, dtype=None: accumulate(a, axis, dtype, lambda x: x.cumprod(1)))


@publish(computes, "diff")
def diff(a, n=1, axis=-1):
    a = asarray(a)
    if a.ndim == 0 or n < 0:
        unsupported("np.diff of a scalar or of a negative order")
    axis = flat_or_along(a, axis)[1]
    for _ in range(n):
        later, earlier = a[along(axis, slice(1, None))], a[along(axis, slice(-1))]
        a = later != earlier if a.dtype is BOOL else later - earlier
    return a
