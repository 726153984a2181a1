"""Reading and writing through brackets. Integers and slices make a view, from which index arrays then choose."""

from __future__ import annotations as _annotations

from operator import index

import numpy
import torch
from numpy._arrays import asarray, ndarray, publish
from numpy._dtypes import BOOL, INT64, generic
from numpy._layouts import (
    allocate,
    common_shape,
    copied,
    fits,
    from_kernel,
    iteration_order,
    permuted,
    shape_text,
    unwrapped,
)
from numpy._native import (
    Strided,
    addresses,
    computes,
    define_method,
    gather,
    moves,
    scatter,
    store,
    strided,
    tensor_of,
    unsupported,
    wrote,
)

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import NoReturn

    from bindings.hints import ArrayLike, Index, Shape


NOT_AN_INDEX = (
    "only integers, slices (`:`), ellipsis (`...`), "
    "numpy.newaxis (`None`) and integer or boolean arrays are valid indices"
)


def subscript(item: Index) -> Index:
    if type(item) in (int, slice) or item is None or item is ...:
        return item
    if isinstance(item, torch.Tensor) and item.numel() == 1 and not item.is_floating_point():
        return int(item)
    if not isinstance(item, (Strided, list, tuple, range, bool, torch.Tensor)):
        if not hasattr(item, "__index__"):
            raise IndexError(NOT_AN_INDEX)
        return index(item)
    found = asarray(item)
    if found.dtype.kind == "f" and (found.size or isinstance(item, ndarray)):
        is_array = isinstance(item, ndarray)
        raise IndexError("arrays used as indices must be of integer (or boolean) type" if is_array else NOT_AN_INDEX)
    if found.ndim == 0 and found.dtype is BOOL:
        unsupported("a single True or False as an index of an array")
    return found.tolist() if isinstance(item, generic) else found if found.dtype is BOOL else asarray(found, INT64)


def axes_taken(item: Index) -> int:
    return 0 if item is None or item is ... else item.ndim if type(item) is ndarray and item.dtype is BOOL else 1


def check_position(position: int, axis: int, size: int) -> None:
    if not -size <= position < size:
        raise IndexError(f"index {position} is out of bounds for axis {axis} with size {size}")


def check_positions(positions: ndarray, axis: int, size: int) -> None:
    outside = (positions < -size) | (positions >= size)
    if outside.any():
        check_position(positions.ravel().tolist()[outside.argmax()], axis, size)


@publish(computes, "nonzero", method=True)
def nonzero(a: ndarray) -> tuple[ndarray, ...]:
    if a.ndim == 0:
        raise ValueError("Calling nonzero on 0d arrays is not allowed. Use np.atleast_1d(scalar).nonzero() instead.")
    return tuple(from_kernel(torch.nonzero(tensor_of(a))).T)


class Selection:
    """`region` is the view. `choosers` has (axis of the region, axis of the array, positions) per index array."""

    def __init__(self, a: ndarray, key: Index) -> None:
        items = [subscript(item) for item in key] if isinstance(key, tuple) else [subscript(key)]
        dots = len([item for item in items if item is ...])
        if dots > 1:
            raise IndexError("an index can only have a single ellipsis ('...')")
        taken = sum(map(axes_taken, items))
        if taken > a.ndim:
            raise IndexError(f"too many indices for array: array is {a.ndim}-dimensional, but {taken} were indexed")
        self.items, self.choosers, self.place = items, [], None
        self.is_element = taken == len(items) == a.ndim and all([is_single(item) for item in items])
        self.region = self.walk(a, items if dots else [*items, ...], a.ndim - taken)

    def walk(self, a: ndarray, items: list[Index], skipped: int) -> ndarray:
        sizes, steps, offset, axis = [], [], a._offset, 0
        for item in items:
            count = skipped if item is ... else axes_taken(item)
            own_sizes, own_steps = a._sizes[axis : axis + count], a._steps[axis : axis + count]
            if self.place is None and isinstance(item, (int, ndarray)):
                self.place = len(sizes)  # type: ignore[assignment]
            if item is None:
                own_sizes, own_steps = [1], [0]
            elif type(item) is slice:
                chosen = range(*item.indices(own_sizes[0])) or range(0)
                offset += chosen.start * own_steps[0]
                own_sizes, own_steps = [len(chosen)], [own_steps[0] * chosen.step]
            elif is_single(item):
                check_position(index(item), axis, own_sizes[0])
                offset += index(item) % own_sizes[0] * own_steps[0]
                own_sizes = own_steps = ()
            elif item is not ...:
                self.add_chooser(item, len(sizes), axis, own_sizes)
            sizes.extend(own_sizes)
            steps.extend(own_steps)
            axis += count
        return strided(a, sizes, steps, offset)

    def add_chooser(self, item: Index, place: int, axis: int, sizes: list[int]) -> None:
        for i, (size, given) in enumerate(zip(sizes, item._sizes if item.dtype is BOOL else ())):
            if given not in (size, 0):
                raise IndexError(
                    f"boolean index did not match indexed array along axis {axis + i}; "
                    f"size of axis is {size} but size of corresponding boolean axis is {given}"
                )
        for i, positions in enumerate(nonzero(item) if item.dtype is BOOL else [item]):
            self.choosers.append((place + i, axis + i, positions))

    def locate(self, value_shape: Shape = ()) -> tuple[ndarray, list[int], list[int]]:
        """The chosen addresses, index arrays' axes first; their order in memory; and their place in the result."""
        region, axes, arrays = self.region, [each[0] for each in self.choosers], [each[2] for each in self.choosers]
        shape = common_shape([each._sizes for each in arrays])
        if shape is None:
            listed = "".join([shape_text(each._sizes) + " " for each in arrays])
            raise IndexError("shape mismatch: indexing arrays could not be broadcast together with shapes " + listed)
        kept = [axis for axis in range(region.ndim) if axis not in axes]
        # The index arrays' axes come first, unless they and the integers stand side by side.
        numbers = [i for i, item in enumerate(self.items) if isinstance(item, (int, ndarray))]
        before = self.place if numbers[-1] - numbers[0] + 1 == len(numbers) else 0
        rest = range(len(shape), len(shape) + len(kept))
        arrangement = [*rest[:before], *range(len(shape)), *rest[before:]]
        sizes = [*shape, *[region._sizes[axis] for axis in kept]]
        check_fancy_value(value_shape, tuple([sizes[axis] for axis in arrangement]))
        for place, axis, positions in self.choosers if 0 not in shape else ():
            check_positions(positions, axis, region._sizes[place])
        by_step = sorted(range(len(kept)), key=lambda i: -abs(region._steps[kept[i]]))
        order = [*iteration_order(arrays, len(shape)), *[rest[i] for i in by_step]]
        return addresses(permuted(region, axes + kept), arrays), order, arrangement


def check_fancy_value(shape: Shape, target: Shape) -> None:
    if not fits(shape, (1,) * (len(shape) - len(target)) + target):
        raise ValueError(
            f"shape mismatch: value array of shape {shape_text(shape)} could not be broadcast to indexing result "
            f"of shape {shape_text(target)}"
        )


def is_single(item: Index) -> bool:
    return type(item) is int or type(item) is ndarray and item.ndim == 0


def get_item(a: ndarray, key: Index) -> ndarray | generic:
    selection = Selection(a, key)
    if selection.is_element:
        return unwrapped(selection.region)
    if not selection.choosers:
        is_copy = any([type(item) is ndarray for item in selection.items])
        return copied(selection.region) if is_copy else selection.region
    found, order, arrangement = selection.locate()
    result = gather(allocate(found._sizes, a.dtype, order), a, found)
    return result if arrangement == sorted(arrangement) else permuted(result, arrangement)


def get_from_scalar(a: generic, key: Index) -> ndarray | generic:
    try:
        return get_item(asarray(a), key)
    except IndexError:
        raise IndexError("invalid index to scalar variable.") from None


def check_writeable(a: ndarray, role: str = "assignment destination") -> None:
    if not a._writeable:
        raise ValueError(role + " is read-only")


def without_leading_ones(value: ndarray, rank: int) -> ndarray:
    while value.ndim > rank and value._sizes[0] == 1:
        value = value[0, ...]
    return value


def assign(region: ndarray, value: ArrayLike) -> None:
    source = asarray(value, None if isinstance(value, ndarray) else region.dtype)
    if source.ndim > region.ndim and isinstance(value, (list, tuple)):
        raise ValueError(
            "setting an array element with a sequence. "
            f"The requested array would exceed the maximum number of dimension of {region.ndim}."
        )
    source = without_leading_ones(source, region.ndim)
    if not fits(source._sizes, region._sizes):
        raise ValueError(
            f"could not broadcast input array from shape {shape_text(source._sizes)} "
            f"into shape {shape_text(region._sizes)}"
        )
    # `a[0] += 1` ends by assigning a view to itself.
    place = lambda x: (x._storage, x._offset, x._sizes, x._steps, x._element)
    if place(source) != place(region):
        store(region, source)


def check_masked_value(value: ndarray, count: int) -> None:
    if value.ndim > 1:
        raise TypeError(
            "NumPy boolean array indexing assignment requires a 0 or 1-dimensional input, "
            f"input has {value.ndim} dimensions"
        )
    if value.size not in (1, count):
        raise ValueError(
            f"NumPy boolean array indexing assignment cannot assign {value.size} input values to the {count} output "
            "values where the mask is true"
        )


def set_item(a: ndarray, key: Index, value: ArrayLike) -> None:
    check_writeable(a)
    selection = Selection(a, key)
    if selection.is_element and a.dtype.kind in "iu" and isinstance(value, (list, tuple)):
        int(value)  # type: ignore[call-overload]
    if selection.is_element and a.dtype.kind == "b" and isinstance(value, (list, tuple, numpy.ndarray)):
        value = bool(value) if not isinstance(value, numpy.ndarray) or value.size == 1 else value
    if selection.is_element and numpy.ndim(value) and not isinstance(value, torch.Tensor):
        raise ValueError("setting an array element with a sequence.")
    if not selection.choosers:
        assign(selection.region, value)
        return wrote(selection.region)
    value = asarray(value, a.dtype)
    if len(selection.items) == 1 and selection.items[0].dtype is BOOL and selection.items[0].ndim == a.ndim:
        check_masked_value(value, selection.choosers[0][2].size)
    found, _, arrangement = selection.locate(value._sizes)
    scatter(a, permuted(found, arrangement), without_leading_ones(value, found.ndim))
    wrote(selection.region, found)


def delete_item(a: ndarray, key: Index) -> NoReturn:
    raise ValueError("cannot delete array elements")


define_method(ndarray, "__getitem__", moves("getitem", get_item, ""))
define_method(generic, "__getitem__", moves("getitem", get_from_scalar, ""))
define_method(ndarray, "__setitem__", computes("setitem", set_item, ""))
ndarray.__delitem__ = delete_item
