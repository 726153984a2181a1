"""Sorting, and what is built on it."""

from __future__ import annotations as _annotations

import torch
from numpy._arrays import asarray, publish
from numpy._dtypes import promote
from numpy._indexing import check_writeable
from numpy._layouts import copied, from_kernel, to_axis
from numpy._native import computes, store, tensor_of, unsupported
from numpy._positions import along, flat_or_along

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from numpy import generic, ndarray

    from bindings.hints import ArrayLike


@publish(computes, "sort", True, False)
def sort_in_place(a: ndarray, axis: int = -1, kind: str | None = None, *, stable: bool | None = None) -> None:
    check_writeable(a, "sort array")
    store(a, torch.sort(tensor_of(a), dim=to_axis(axis, a.ndim), stable=True).values)


@publish(computes, "sort")
def sort(a: ArrayLike, axis: int | None = -1, kind: str | None = None, *, stable: bool | None = None) -> ndarray:
    a, axis = (asarray(a).flatten(), 0) if axis is None else (copied(asarray(a)), axis)
    sort_in_place(a, axis)
    return a


@publish(computes, "argsort", method=True)
def argsort(a: ndarray, axis: int | None = -1, kind: str | None = None, *, stable: bool | None = None) -> ndarray:
    a, axis = flat_or_along(a, axis)
    values, order = torch.sort(tensor_of(a), dim=axis, stable=True)
    values = values.movedim(axis, 0)
    if (
        not stable
        and kind not in ("stable", "mergesort")
        and ((values[1:] == values[:-1]) | (values[:-1] != values[:-1])).any()
    ):
        unsupported("NumPy's argsort of equal values without kind='stable', whose order depends on the processor,")
    return from_kernel(order)


@publish(computes, "unique")
def unique(
    ar: ArrayLike, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> ndarray | tuple[ndarray, ...]:
    a = asarray(ar)
    if (a != a).any():
        unsupported("np.unique with NaN")
    values, inverse, counts = map(from_kernel, torch.unique(tensor_of(a), return_inverse=True, return_counts=True))
    first = argsort(inverse, None, "stable")[counts.cumsum() - counts] if return_index else None
    extras = [x for x, wanted in ((first, return_index), (inverse, return_inverse), (counts, return_counts)) if wanted]
    return (values, *extras) if extras else values


@publish(computes, "bincount")
def bincount(x: ArrayLike, *, minlength: int = 0) -> ndarray:
    x = asarray(x)
    if x.ndim != 1 or x.dtype.kind == "f" or (x < 0).any():
        unsupported("np.bincount of anything but a vector of natural numbers")
    return from_kernel(torch.bincount(tensor_of(x, torch.int64), minlength=minlength))


@publish(computes, "isin")
def isin(element: ArrayLike, test_elements: ArrayLike) -> ndarray:
    sought, candidates = asarray(element), asarray(test_elements)
    common = promote(sought.dtype, candidates.dtype)
    kind = torch.uint8 if common.kind == "b" else common._element
    return from_kernel(torch.isin(tensor_of(sought, kind).contiguous(), tensor_of(candidates, kind)))


@publish(computes, "median")
def median(a: ArrayLike, axis: int | None = None) -> ndarray | generic:
    a, axis = flat_or_along(asarray(a), axis if axis is None else to_axis(axis, asarray(a).ndim))
    if a.size == 0 or (a != a).any():
        unsupported("np.median of no elements or of NaN")
    size = a._sizes[axis]
    return sort(a, axis)[along(axis, slice((size - 1) // 2, size // 2 + 1))].mean(axis)
