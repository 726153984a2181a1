"""Functions that take or give the positions of elements."""

from __future__ import annotations as _annotations

from itertools import product
from math import prod

import numpy
from numpy._arrays import asarray, ndarray, publish
from numpy._dtypes import BOOL, INT64, is_same_kind
from numpy._indexing import nonzero, set_item
from numpy._layouts import copied, replaced, to_axis, unwrapped
from numpy._native import computes, moves, unsupported

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from numpy import generic

    from bindings.hints import ArrayLike, Index, Sizes


def along(axis: int, item: Index) -> tuple[Index, ...]:
    return (slice(None),) * axis + (item,)


def flat_or_along(a: ndarray, axis: int | None) -> tuple[ndarray, int]:
    """An axis of None stands for the flattened array."""
    return (a.ravel(), 0) if axis is None or a.ndim == 0 and axis in (0, -1) else (a, to_axis(axis, a.ndim))


@publish(moves, "take", method=True)
def take(a: ndarray, indices: ArrayLike, axis: int | None = None) -> ndarray | generic:
    a, axis = flat_or_along(a, axis)
    indices = asarray(indices, INT64)
    if a._sizes[axis] == 0 and indices.size and 0 not in replaced(a._sizes, axis):
        raise IndexError("cannot do a non-empty take from an empty axes.")
    return unwrapped(copied(a[along(axis, indices)], None, "C"))


@publish(moves, "take_along_axis")
def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> ndarray:
    a, axis = flat_or_along(arr, axis)
    if indices.dtype.kind not in "iu":
        raise IndexError("`indices` must be an integer array")
    if a.ndim != indices.ndim:
        raise ValueError("`indices` and `arr` must have the same number of dimensions")
    return a[replaced(ix_(*map(range, a._sizes)), axis, indices)]


@publish(computes, "ix_")
def ix_(*vectors: ArrayLike) -> tuple[ndarray, ...]:
    vectors = [asarray(vector) if len(vector) else asarray(vector, INT64) for vector in vectors]
    if any([vector.ndim != 1 for vector in vectors]):
        raise ValueError("Cross index must be 1 dimensional")
    vectors = [nonzero(vector)[0] if vector.dtype is BOOL else vector for vector in vectors]
    return tuple([v.reshape(replaced([1] * len(vectors), axis, v.size)) for axis, v in enumerate(vectors)])


publish(computes, "flatnonzero")(lambda a: nonzero(asarray(a).ravel())[0])
publish(computes, "argwhere")(lambda a: numpy.array(nonzero(asarray(a))).T)


@publish(computes, "unravel_index")
def unravel_index(indices: ArrayLike, shape: Sizes) -> tuple[ndarray, ...]:
    rest, found = asarray(indices), []
    for position in rest.ravel().tolist():
        if not 0 <= position < prod(shape):
            raise ValueError(f"index {position} is out of bounds for array with size {prod(shape)}")
    for size in reversed(shape):
        found.insert(0, rest % size)
        rest = rest // size
    return tuple(numpy.moveaxis(numpy.stack(found, -1), -1, 0))


@publish(computes, "fill_diagonal")
def fill_diagonal(a: ndarray, val: ArrayLike) -> None:
    if a.ndim != 2 or numpy.size(val) not in (1, min(a._sizes)):
        unsupported("np.fill_diagonal beyond a matrix and one value for all or for each")
    set_item(a, (range(min(a._sizes)),) * 2, val)


@publish(computes, "copyto")
def copyto(dst: ndarray, src: ArrayLike) -> None:
    if not is_same_kind(numpy.result_type(dst, src if type(src) in (bool, int, float) else asarray(src)), dst.dtype):
        unsupported("np.copyto into a lower kind of dtype")
    set_item(dst, ..., asarray(src))


class flatiter:
    __real_names__ = "base coords index"

    def __init__(self, a: ndarray) -> None:
        self._array, self._elements = a, iter(range(a.size))

    __len__ = lambda self: self._array.size
    __iter__ = lambda self: self
    __next__ = lambda self: self[next(self._elements)]
    __repr__ = __eq__ = lambda self, other=None: unsupported("this use of ndarray.flat")  # type: ignore[misc]

    def _place(self, key: Index) -> tuple[ndarray, ...]:
        a = self._array
        if type(key) is int and not -a.size <= key < a.size:
            raise IndexError(f"index {key} is out of bounds for size {a.size}")
        return unravel_index(key % a.size if type(key) is int else numpy.arange(a.size)[key], a._sizes)

    def __getitem__(self, key: Index) -> ndarray | generic:
        return self._array[self._place(key)]

    def __setitem__(self, key: Index, value: ArrayLike) -> None:
        place = self._place(key)
        if numpy.size(value) not in (1, place[0].size):
            unsupported("repeating values through ndarray.flat")
        self._array[place] = value

    def copy(self) -> ndarray:
        return self._array.flatten()


ndarray.flat = property(flatiter, lambda a, value: flatiter(a).__setitem__(slice(None), value))
numpy.ndindex = lambda *shape: product(*map(range, shape[0] if shape and isinstance(shape[0], tuple) else shape))
numpy.ndenumerate = lambda a: zip(numpy.ndindex(asarray(a).shape), asarray(a).flat)
publish(computes, "triu_indices")(lambda n, k=0, m=None: numpy.where(~numpy.tri(n, m, k - 1, bool)))
publish(computes, "tril_indices")(lambda n, k=0, m=None: numpy.where(numpy.tri(n, m, k, bool)))
