"""Functions that copy elements to new places: joining, cutting, repeating, padding."""

from __future__ import annotations as _annotations

from operator import index

import numpy
import torch
from numpy._arrays import asarray, ndarray, publish
from numpy._creation import array, diagonals, zeros_like
from numpy._dtypes import INT64, common_dtype, is_same_kind, to_dtype
from numpy._indexing import check_positions
from numpy._layouts import allocate, copied, insertion_sorted, integers, is_several, to_axis
from numpy._native import array_of, computes, is_numbering, moves, store, tensor_of, unsupported
from numpy._positions import along, flat_or_along, take
from numpy._shapes import broadcast_to, expand_dims, with_rank

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from bindings.hints import ArrayLike, DTypeLike, Sizes


def arrays_in(sequence: Sequence[ArrayLike]) -> list[ndarray]:
    if not hasattr(sequence, "__getitem__"):
        raise TypeError('arrays to stack must be passed as a "sequence" type such as list or tuple.')
    return [asarray(item) for item in sequence]


def check_joinable(arrays: Sequence[ndarray], axis: int) -> None:
    first = arrays[0]
    for number, a in enumerate(arrays):
        if a.ndim != first.ndim:
            raise ValueError(
                f"all the input arrays must have same number of dimensions, but the array at index 0 has {first.ndim} "
                f"dimension(s) and the array at index {number} has {a.ndim} dimension(s)"
            )
        for i, (wanted, size) in enumerate(zip(first._sizes, a._sizes)):
            if i != axis and size != wanted:
                raise ValueError(
                    "all the input array dimensions except for the concatenation axis must match exactly, but along "
                    f"dimension {i}, the array at index 0 has size {wanted} "
                    f"and the array at index {number} has size {size}"
                )


@publish(moves, "concatenate concat")
def concatenate(arrays: Sequence[ArrayLike], axis: int | None = 0, *, dtype: DTypeLike | None = None) -> ndarray:
    axis = axis if axis is None else index(axis)
    if not hasattr(arrays, "__getitem__"):
        raise TypeError("The first input argument needs to be a sequence")
    arrays = arrays_in(arrays)
    if not arrays:
        raise ValueError("need at least one array to concatenate")
    if axis is None:
        arrays, axis = [a.ravel() for a in arrays], 0
    if arrays[0].ndim == 0:
        raise ValueError("zero-dimensional arrays cannot be concatenated")
    axis, dtype = to_axis(axis, arrays[0].ndim), to_dtype(dtype, common_dtype(arrays))
    check_joinable(arrays, axis)
    for a in arrays:
        if not is_same_kind(a.dtype, dtype):
            raise TypeError(f"Cannot cast array data from {a.dtype!r} to {dtype!r} according to the rule 'same_kind'")
    is_slower = lambda i, j: [
        abs(a._steps[i]) > abs(a._steps[j]) for a in arrays if 1 not in (a._sizes[i], a._sizes[j])
    ]
    joined = torch.cat([tensor_of(a, dtype._element) for a in arrays], axis)
    return store(allocate(joined.shape, dtype, insertion_sorted(range(joined.ndim), is_slower)), joined)


@publish(moves, "stack")
def stack(arrays: Sequence[ArrayLike], axis: int = 0, *, dtype: DTypeLike | None = None) -> ndarray:
    arrays = arrays_in(arrays)
    if not arrays:
        raise ValueError("need at least one array to stack")
    if len({a._sizes for a in arrays}) > 1:
        raise ValueError("all input arrays must have the same shape")
    return concatenate([expand_dims(a, index(axis)) for a in arrays], axis, dtype=dtype)


@publish(moves, "hstack")
def hstack(tup: Sequence[ArrayLike]) -> ndarray:
    arrays = [with_rank(a, 1) for a in arrays_in(tup)]
    return concatenate(arrays, int(bool(arrays) and arrays[0].ndim > 1))


publish(moves, "vstack")(lambda tup: concatenate([with_rank(a, 2) for a in arrays_in(tup)]))
publish(moves, "dstack")(lambda tup: concatenate([with_rank(a, 3) for a in arrays_in(tup)], 2))
publish(moves, "column_stack")(
    lambda tup: concatenate([a if a.ndim > 1 else with_rank(a, 2).T for a in arrays_in(tup)], 1)
)
publish(computes, "append")(lambda arr, values, axis=None: concatenate([asarray(arr), values], axis))


@publish(computes, "array_split")
def array_split(ary: ArrayLike, indices_or_sections: Sizes, axis: int = 0) -> list[ndarray]:
    if not isinstance(ary, ndarray):
        unsupported("splitting a {} with NumPy", type(ary).__name__)
    size = ary.shape[axis]
    if is_several(indices_or_sections):
        cuts = [0, *indices_or_sections, size]  # type: ignore[misc]
    else:
        count = int(indices_or_sections)
        if count <= 0:
            raise ValueError("number sections must be larger than 0.")
        cuts = [i * (size // count) + min(i, size % count) for i in range(count + 1)]
    return [ary[along(axis % ary.ndim, slice(start, stop))] for start, stop in zip(cuts, cuts[1:])]


@publish(computes, "split")
def split(ary: ArrayLike, indices_or_sections: Sizes, axis: int = 0) -> list[ndarray]:
    if not is_several(indices_or_sections) and ary.shape[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


def define_split(name: str, rank: int, axis: int) -> None:
    @publish(computes, name)
    def split_along(ary: ArrayLike, indices_or_sections: Sizes) -> list[ndarray]:
        if numpy.ndim(ary) < rank:
            raise ValueError(f"{name} only works on arrays of {rank} or more dimensions")
        return split(ary, indices_or_sections, min(axis, numpy.ndim(ary) - 1))


define_split("hsplit", 1, 1)
define_split("vsplit", 2, 0)
define_split("dsplit", 3, 2)


@publish(moves, "repeat", method=True)
def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> ndarray:
    a, axis = flat_or_along(a, axis)
    counts, size = asarray(repeats, INT64), a._sizes[axis]
    if counts.ndim > 1:
        raise ValueError("object too deep for desired array")
    if counts.size not in (1, size):
        raise ValueError(f"operands could not be broadcast together with shape ({size},) ({counts.size},)")
    if (counts < 0).any():
        raise ValueError(
            "negative dimensions are not allowed" if counts.size == 1 else "repeats may not contain negative values."
        )
    return take(a, array_of(torch.arange(size, device="cpu").repeat_interleave(tensor_of(counts).expand(size))), axis)


@publish(moves, "tile")
def tile(A: ArrayLike, reps: Sizes) -> ndarray:
    reps, a = integers(reps), asarray(A)
    if isinstance(A, ndarray) and set(reps) <= {1}:
        return array(a, ndmin=len(reps))
    if min(reps, default=0) < 0:
        raise ValueError("negative dimensions are not allowed")
    tiled = array_of(torch.tile(tensor_of(a), reps))
    return tiled.flatten().reshape(tiled._sizes)


@publish(moves, "roll")
def roll(a: ArrayLike, shift: Sizes, axis: Sizes | None = None) -> ndarray:
    a = asarray(a)
    if axis is None:
        return roll(a.ravel(), shift, 0).reshape(a._sizes)
    shifts, axes = numpy.broadcast_arrays(integers(shift), [to_axis(each, a.ndim) for each in integers(axis)])
    return store(zeros_like(a), torch.roll(tensor_of(a), shifts.tolist(), axes.tolist()))


@publish(moves, "delete")
def delete(arr: ArrayLike, obj: ArrayLike | slice, axis: int | None = None) -> ndarray:
    a, axis = flat_or_along(asarray(arr), axis if axis is None else to_axis(axis, numpy.ndim(arr)))
    kept = numpy.ones(a._sizes[axis], bool)
    if not isinstance(obj, slice) and asarray(obj).dtype.kind == "i":
        check_positions(asarray(obj), axis, kept.size)
    kept[obj] = False
    is_simple = isinstance(obj, slice) or asarray(obj).size == 1 and asarray(obj).dtype.kind == "i"
    result = a[along(axis, kept)]
    return copied(result, None, "F" if numpy.isfortran(a) else "C") if is_simple else result


def pairs_for(value: ArrayLike, rank: int) -> list[list[Any]]:
    """A (before, after) pair for each axis."""
    value = asarray(value)
    return broadcast_to(value, (rank, 2)).tolist()


def padded_positions(mode: str, size: int, before: int, after: int) -> ndarray:
    positions = numpy.arange(-before, size + after)
    if mode == "edge" or size <= 1:
        return positions.clip(0, size - 1)
    if mode == "wrap":
        return positions % size
    doubled = int(mode == "symmetric")
    period = 2 * (size - 1 + doubled)
    return numpy.minimum(positions % period, period - doubled - positions % period)


@publish(moves, "pad")
def pad(array: ArrayLike, pad_width: ArrayLike, mode: str = "constant", *, constant_values: ArrayLike = 0) -> ndarray:
    a = asarray(array)
    if mode not in ("constant", "edge", "wrap", "reflect", "symmetric"):
        unsupported("the mode {} of np.pad", repr(mode))
    if asarray(pad_width).dtype.kind != "i":
        raise TypeError("`pad_width` must be of integral type.")
    if (asarray(pad_width) < 0).any():
        raise ValueError("index can't contain negative values")
    widths = pairs_for(pad_width, a.ndim)
    shape = [size + sum(pair) for size, pair in zip(a._sizes, widths)]
    result = numpy.zeros(shape, a.dtype, "F" if numpy.isfortran(a) else "C")
    if mode != "constant":
        for axis, size in enumerate(a._sizes):
            if size == 0 and any(widths[axis]):
                raise ValueError(f"can't extend empty axis {axis} using modes other than 'constant' or 'empty'")
        return store(result, a[numpy.ix_(*[padded_positions(mode, n, *pair) for n, pair in zip(a._sizes, widths)])])
    result[tuple([slice(pair[0], pair[0] + size) for size, pair in zip(a._sizes, widths)])] = a
    for axis, fills in enumerate(pairs_for(0 if is_numbering() else constant_values, a.ndim)):
        result[along(axis, slice(widths[axis][0]))] = fills[0]
        result[along(axis, slice(shape[axis] - widths[axis][1], None))] = fills[1]
    return result


def triangle(m: ndarray, keeps: Callable[[ndarray], ndarray]) -> ndarray:
    m = asarray(m)
    if m.ndim == 0:
        unsupported("a triangle of a scalar")
    return numpy.where(keeps(diagonals(m._sizes[-2:][0], m._sizes[-1])), m, numpy.zeros(1, m.dtype))


publish(moves, "tril")(lambda m, k=0: triangle(m, lambda diagonal: diagonal <= k))
publish(moves, "triu")(lambda m, k=0: triangle(m, lambda diagonal: diagonal >= k))


@publish(moves, "diag")
def diag(v: ArrayLike, k: int = 0) -> ndarray:
    v = asarray(v)
    if v.ndim not in (1, 2):
        raise ValueError("Input must be 1- or 2-d.")
    return v.diagonal(k) if v.ndim == 2 else copied(array_of(torch.diag(tensor_of(v), k)), None, "C")
