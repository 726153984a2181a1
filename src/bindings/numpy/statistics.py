"""Summaries of arrays, and looking values up in sorted ones."""

from __future__ import annotations as _annotations

import numpy
import torch
from numpy._arrays import asarray, publish
from numpy._layouts import from_kernel, replaced, unwrapped
from numpy._native import computes, tensor_of, unsupported
from numpy._positions import flat_or_along

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from numpy import ndarray

    from bindings.hints import ArrayLike, Computed, Sizes


@publish(computes, "ptp")
def ptp(a: ArrayLike, axis: Sizes | None = None, *, keepdims: bool = False) -> Computed:
    return asarray(a).max(axis, keepdims=keepdims) - asarray(a).min(axis, keepdims=keepdims)


@publish(computes, "average")
def average(a: ArrayLike, axis: int | None = None, weights: ArrayLike | None = None) -> Computed:
    a = asarray(a)
    if weights is None:
        return a.mean(axis)
    weights = asarray(weights)
    if weights.shape != a.shape:
        if axis is None:
            raise TypeError("Axis must be specified when shapes of a and weights differ.")
        if weights.shape != (a.shape[axis],):
            raise ValueError("Shape of weights must be consistent with shape of a along specified axis.")
        weights = weights.reshape(replaced([1] * a.ndim, axis % a.ndim, -1))
    weights = weights.astype(numpy.result_type(a, weights, *([] if a.dtype.kind == "f" else [float])))
    if (weights.sum(axis) == 0).any():
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return (a * weights).sum(axis) / weights.sum(axis)


def _without_nan(a: ArrayLike, filler: float) -> ndarray:
    a = numpy.array(a)
    if a.dtype.kind == "f":
        a[a != a] = filler
    return a


@publish(computes, "nansum")
def nansum(a: ArrayLike, axis: Sizes | None = None, *, keepdims: bool = False) -> Computed:
    return _without_nan(a, 0).sum(axis, keepdims=keepdims)


@publish(computes, "nanmean")
def nanmean(a: ArrayLike, axis: Sizes | None = None, *, keepdims: bool = False) -> Computed:
    a = asarray(a)
    if a.dtype.kind != "f":
        return a.mean(axis, keepdims=keepdims)
    return (nansum(a, axis, keepdims=keepdims) / (a == a).sum(axis, keepdims=keepdims)).astype(a.dtype)


def _skipping_nan(name: str, filler: float) -> Callable[..., Computed]:
    def extreme(a: ArrayLike, axis: Sizes | None = None, *, keepdims: bool = False) -> Computed:
        if numpy.isnan(asarray(a)).all(axis).any():
            unsupported("np.nan{} where there is nothing but NaN", name)
        return getattr(_without_nan(a, filler), name)(axis, keepdims=keepdims)

    return extreme


publish(computes, "nanmax")(_skipping_nan("max", -numpy.inf))
publish(computes, "nanmin")(_skipping_nan("min", numpy.inf))


@publish(computes, "nan_to_num")
def nan_to_num(x: ArrayLike, *, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None) -> Computed:
    a = numpy.array(x)
    a[...] = from_kernel(torch.nan_to_num(tensor_of(a), nan, posinf, neginf))
    return unwrapped(a)


@publish(computes, "percentile")
def percentile(a: ArrayLike, q: ArrayLike, axis: int | None = None) -> Computed:
    a, axis = flat_or_along(asarray(a), axis)
    shares = asarray(q) / 100
    if not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError("Percentiles must be in the range [0, 100]")
    if a.size == 0 or a.dtype not in (numpy.float64, numpy.int64) or not numpy.isfinite(a).all():
        unsupported("np.percentile of anything but finite float64 or int64")
    ranked = numpy.moveaxis(numpy.sort(a, axis), axis, 0)
    places = shares * (len(ranked) - 1)
    below = numpy.floor(places).astype(int)
    low, high = ranked[below], ranked[numpy.minimum(below + 1, len(ranked) - 1)]
    part = numpy.reshape(places - below, shares.shape + (1,) * (a.ndim - 1))
    # NumPy measures from the nearer neighbour.
    return unwrapped(
        numpy.array(numpy.where(part < 0.5, low + (high - low) * part, high - (high - low) * (1 - part)), order="C")
    )


@publish(computes, "searchsorted")
def searchsorted(a: ArrayLike, v: ArrayLike, side: str = "left") -> Computed:
    a, v = asarray(a), asarray(v)
    if a.ndim != 1 or not (a[:-1] <= a[1:]).all() or (v != v).any() or (a != a).any() or side not in ("left", "right"):
        unsupported("searching in anything but a sorted vector, or for NaN,")
    dtype = numpy.result_type(a, v)._element
    found = torch.searchsorted(
        tensor_of(a, dtype).contiguous(), tensor_of(v, dtype).contiguous(), right=side == "right"
    )
    return unwrapped(from_kernel(found))


@publish(computes, "digitize")
def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Computed:
    return searchsorted(bins, x, "left" if right else "right")


@publish(computes, "histogram")
def histogram(a: ArrayLike, bins: Any = 10, range: tuple[float, float] | None = None) -> tuple[ndarray, ndarray]:
    a = numpy.ravel(a)
    if isinstance(bins, str) or not a.size or not numpy.isfinite(a).all() or a.dtype.kind == "b":
        unsupported("np.histogram with named bins, or without finite values,")
    if isinstance(bins, int):
        low, high = (a.min(), a.max()) if range is None else range
        if bins < 1 or high < low or (a.dtype.kind == "f" and a.itemsize < 8):
            unsupported("np.histogram of narrow floats, or without bins,")
        bins = numpy.linspace(*((low - 0.5, high + 0.5) if low == high else (low, high)), bins + 1)
    edges = asarray(bins)
    inside = a[(a >= edges[0]) & (a <= edges[-1])]
    places = numpy.minimum(searchsorted(edges, inside, "right"), len(edges) - 1) - 1
    return numpy.bincount(places, minlength=len(edges) - 1), edges


@publish(computes, "union1d")
def union1d(ar1: ArrayLike, ar2: ArrayLike) -> ndarray:
    return numpy.unique(numpy.concatenate([ar1, ar2], None))


@publish(computes, "intersect1d")
def intersect1d(ar1: ArrayLike, ar2: ArrayLike) -> ndarray:
    both = union1d(ar1, ar2)
    return both[numpy.isin(both, ar1) & numpy.isin(both, ar2)]


@publish(computes, "setdiff1d")
def setdiff1d(ar1: ArrayLike, ar2: ArrayLike) -> ndarray:
    values = numpy.unique(ar1)
    return values[~numpy.isin(values, ar2)]


@publish(computes, "cov")
def cov(m: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, bias: bool = False) -> Computed:
    given = [asarray(each) for each in (m, y) if each is not None]
    if any([each.ndim not in (1, 2) for each in given]):
        unsupported("{} with these arguments", "cov")
    rows = numpy.vstack([each if rowvar else each.T for each in given]).astype(float)
    centred = rows - rows.mean(1, keepdims=True)
    return (centred @ centred.T * (1 / (rows.shape[1] - (not bias)))).squeeze()


@publish(computes, "corrcoef")
def corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True) -> Computed:
    spread = cov(x, y, rowvar)
    if spread.ndim == 0:
        return spread / spread
    deviations = numpy.sqrt(spread.diagonal())
    return (spread / deviations[:, None] / deviations[None, :]).clip(-1, 1)


@publish(computes, "apply_along_axis")
def apply_along_axis(func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any) -> Computed:
    lines = numpy.moveaxis(asarray(arr), axis, -1)
    found = [asarray(func1d(lines[index], *args, **kwargs)) for index in numpy.ndindex(lines.shape[:-1])]
    if not found or any([each.shape != found[0].shape for each in found]):
        unsupported("{} with these arguments", "apply_along_axis")
    joined = numpy.array(found).astype(found[0].dtype).reshape(lines.shape[:-1] + found[0].shape)
    axis, kept = axis % lines.ndim, lines.ndim - 1
    return joined.transpose([*range(axis), *range(kept, joined.ndim), *range(axis, kept)])
