"""New arrays, copies and casts."""

from __future__ import annotations as _annotations

from math import ceil
from operator import index

import numpy
import torch
from numpy._arrays import asarray, ndarray, publish
from numpy._dtypes import FLOAT64, INT64, generic, to_dtype
from numpy._indexing import assign, check_writeable
from numpy._layouts import allocate, copied, from_kernel, named_order, to_shape, unwrapped
from numpy._native import computes, copies, creates, note, reinterpreted, store, strided, unsupported

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    import builtins
    from typing import Any

    from bindings.hints import ArrayLike, DTypeLike, Sizes


@publish(copies, "array")
def array(
    object: ArrayLike,
    dtype: DTypeLike | None = None,
    *extra: Any,
    copy: bool | None = True,
    order: str = "K",
    ndmin: int = 0,
) -> ndarray:
    if extra:
        raise TypeError(f"array() takes from 1 to 2 positional arguments but {2 + len(extra)} were given")
    dtype = to_dtype(dtype, None)
    is_shared = isinstance(object, (ndarray, torch.Tensor))
    a = asarray(object, None if is_shared else dtype)
    order = order or "K"
    is_in_order = a._is_c if order == "C" else a._is_f if order == "F" else order in ("K", "A")
    if copy and is_shared or not is_in_order or dtype not in (None, a.dtype):
        a, is_shared = copied(a, dtype, order), False
    if copy is False and not is_shared:
        unsupported("copy=False where NumPy cannot avoid a copy")
    added = ndmin - a.ndim
    if added <= 0:
        return a
    step = 1 if order == "F" or a._is_f and not a._is_c or a.ndim == 0 else a._steps[0] * a._sizes[0]
    return strided(a, (1,) * added + a._sizes, (step,) * added + a._steps)


@publish(copies, "asarray asanyarray")
def as_array(
    a: ArrayLike, dtype: DTypeLike | None = None, order: str | None = None, *, copy: bool | None = None
) -> ndarray:
    return array(a, dtype, copy=copy, order=order)


publish(copies, "ascontiguousarray")(lambda a, dtype=None: array(a, dtype, copy=None, order="C", ndmin=1))
publish(copies, "asfortranarray")(lambda a, dtype=None: array(a, dtype, copy=None, order="F", ndmin=1))
publish(copies, "copy")(lambda a, order="K": array(a, order=order))


def like_receiver(a: ndarray | generic, result: ndarray) -> ndarray | generic:
    return unwrapped(result) if isinstance(a, generic) else result


publish(copies, "copy", True, False)(lambda a, order="C": like_receiver(a, copied(a, None, order)))
publish(copies, "__copy__ __deepcopy__", True, False)(lambda a, memo=None: like_receiver(a, copied(a)))


@publish(copies, "astype", method=True)
def astype(a: ndarray | generic, dtype: DTypeLike, order: str = "K", *, copy: bool = True) -> ndarray | generic:
    return like_receiver(a, array(asarray(a), to_dtype(dtype), copy=copy or None, order=order))


@publish(computes, "view", True, False)
def view(a: ndarray | generic, dtype: DTypeLike | None = None, type: builtins.type | None = None) -> ndarray | generic:
    if type is not None:
        if not isinstance(type, int):
            unsupported("viewing an array as another class")
        raise ValueError("Type must be a sub-type of ndarray type")
    dtype = to_dtype(dtype, a.dtype)
    if dtype.itemsize != a.itemsize and a.ndim and a._steps[-1] != 1 and a._sizes[-1] != 1 and a.size:
        raise ValueError("To change to a dtype of a different size, the last axis must be contiguous")
    try:
        return like_receiver(a, reinterpreted(a, dtype._element))
    except RuntimeError:
        unsupported("viewing this array as {}", dtype)


@publish(creates, "zeros")
def zeros(shape: Sizes, dtype: DTypeLike | None = None, order: str = "C") -> ndarray:
    dtype, shape = to_dtype(dtype), to_shape(shape)
    return allocate(shape, dtype, named_order(order, len(shape)))


@publish(creates, "zeros_like")
def zeros_like(
    a: ArrayLike, dtype: DTypeLike | None = None, order: str = "K", *, shape: Sizes | None = None
) -> ndarray:
    a = asarray(a)
    shape = a._sizes if shape is None else to_shape(shape)
    order = "C" if order == "K" and len(shape) != a.ndim else order
    return allocate(shape, to_dtype(dtype, a.dtype), named_order(order, len(shape), a))


def uninitialized(a: ndarray) -> ndarray:
    if not torch._leave_unwritten(a):
        note("Uninitialized memory is shown as zeros here; in NumPy it can hold anything.")
    return a


publish(creates, "empty")(lambda *args, **kwargs: uninitialized(zeros(*args, **kwargs)))
publish(creates, "empty_like")(lambda *args, **kwargs: uninitialized(zeros_like(*args, **kwargs)))


def filled(a: ndarray, value: ArrayLike) -> ndarray:
    assign(a, value if type(value) is int else asarray(value))
    return a


@publish(creates, "full")
def full(shape: Sizes, fill_value: ArrayLike, dtype: DTypeLike | None = None, order: str = "C") -> ndarray:
    return filled(zeros(shape, to_dtype(dtype, None) or asarray(fill_value).dtype, order), fill_value)


publish(creates, "ones")(lambda shape, dtype=None, order="C": filled(zeros(shape, dtype, order), 1))
publish(creates, "ones_like")(lambda a, *args, **kwargs: filled(zeros_like(a, *args, **kwargs), 1))
publish(creates, "full_like")(lambda a, fill_value, *args, **kwargs: filled(zeros_like(a, *args, **kwargs), fill_value))


@publish(computes, "fill", True, False)
def fill(a: ndarray, value: ArrayLike) -> None:
    check_writeable(a)
    assign(a, value)


@publish(creates, "arange")
def arange(start: float = 0, stop: float | None = None, step: float = 1, dtype: DTypeLike | None = None) -> ndarray:
    if stop is None:
        start, stop = 0, start
    start, stop, step = [asarray(bound).item() for bound in (start, stop, 1 if step is None else step)]
    dtype = to_dtype(dtype, FLOAT64 if float in (type(start), type(stop), type(step)) else INT64)
    if step == 0:
        raise ZeroDivisionError("division by zero")
    count = max(ceil((stop - start) / step), 0)
    # The step is the difference of the first two elements, as the dtype holds them.
    first, second = asarray([start, start + step * (count > 1)], dtype)
    return copied(from_kernel(torch.arange(count, device="cpu")), dtype) * (second - first) + first


@publish(creates, "linspace")
def linspace(
    start: float,
    stop: float,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
) -> ndarray | tuple[ndarray, generic]:
    if index(num) < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    if any([asarray(end).ndim or asarray(end).dtype.name in ("float16", "float32") for end in (start, stop)]):
        unsupported("np.linspace between arrays or narrow floats")
    start, stop, gaps = float(start), float(stop), num - bool(endpoint)
    step = (stop - start) / gaps if gaps > 0 else numpy.nan
    result = arange(float(num)) * (step if gaps > 0 else 0) + start
    if endpoint and num > 1:
        result[-1] = stop
    dtype = to_dtype(dtype)
    result = asarray(numpy.floor(result) if dtype.kind in "iu" else result, dtype)
    return (result, FLOAT64.type(step)) if retstep else result


def diagonals(rows: int, columns: int | None) -> ndarray:
    """Which diagonal each cell of a matrix is on."""
    return arange(rows if columns is None else columns) - arange(rows)[:, None]


@publish(creates, "eye")
def eye(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None, order: str = "C") -> ndarray:
    return store(zeros((N, N if M is None else M), dtype, order), diagonals(N, M) == k)


publish(creates, "identity")(lambda n, dtype=None: eye(n, dtype=dtype))
publish(creates, "tri")(lambda N, M=None, k=0, dtype=None: copied(diagonals(N, M) <= k, to_dtype(dtype)))


@publish(computes, "meshgrid")
def meshgrid(*vectors: ArrayLike, indexing: str = "xy") -> tuple[ndarray, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    axes = list(range(len(vectors)))
    if indexing == "xy" and len(axes) > 1:
        axes[:2] = 1, 0
    lines = [
        asarray(v).reshape([-1 if axis == own else 1 for axis in range(len(axes))]) for v, own in zip(vectors, axes)
    ]
    return tuple([grid.copy() for grid in numpy.broadcast_arrays(*lines)])


numpy.shape = lambda a: a.shape if hasattr(a, "shape") else asarray(a).shape
numpy.ndim = lambda a: len(numpy.shape(a))
numpy.size = lambda a, axis=None: asarray(a).size if axis is None else asarray(a).shape[axis]
numpy.isscalar = lambda value: isinstance(value, (generic, int, float, str, bytes))
numpy.isfortran = lambda a: a._is_f and not a._is_c
