"""Of np.linalg: norms, and what torch.linalg has."""

from __future__ import annotations as _annotations

from collections import namedtuple as _namedtuple

import numpy as _np
import numpy._native as _native
import torch as _torch
from numpy._layouts import from_kernel as _from_kernel
from numpy._layouts import unwrapped as _unwrapped

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from numpy import generic, ndarray

    from bindings.hints import ArrayLike, Sizes


class LinAlgError(ValueError):
    pass


def _floating(a: ArrayLike) -> ndarray:
    a = _np.asarray(a)
    return a if a.dtype.kind == "f" else a.astype(float)


def _norm(
    x: ArrayLike, ord: float | str | None = None, axis: Sizes | None = None, keepdims: bool = False
) -> ndarray | generic:
    x = _floating(x)
    is_vector, is_matrix = isinstance(axis, int) or (axis is None and x.ndim == 1), axis is None and x.ndim == 2
    if ord is None or (ord == 2 and is_vector) or (ord == "fro" and is_matrix):
        return _np.sqrt((x * x).sum(axis, keepdims=keepdims))
    if ord not in (1, _np.inf) or not (is_vector or is_matrix):
        _native.unsupported("np.linalg.norm with ord={}", repr(ord))
    if is_matrix:
        return abs(x).sum(int(ord != 1), keepdims=True).max(keepdims=keepdims)
    return abs(x).sum(axis, keepdims=keepdims) if ord == 1 else abs(x).max(axis, keepdims=keepdims)


def _det(a: _torch.Tensor) -> _torch.Tensor:
    """NumPy goes by way of logarithms, which shows in the last digits."""
    from torch._matrices import determinants

    return determinants(a, lambda pivots: pivots.sign().prod() * pivots.abs().log().cumsum(0)[-1].exp()) + 0.0


def _of_torch(name: str, operand_count: int = 1, is_square: bool = True, result: Any = None) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        arrays = [_floating(each) for each in args[:operand_count]]
        if is_square and arrays[0].ndim < 2:
            raise LinAlgError(f"{arrays[0].ndim}-dimensional array given. Array must be at least two-dimensional")
        if is_square and arrays[0].shape[-1] != arrays[0].shape[-2]:
            raise LinAlgError("Last 2 dimensions of the array must be square")
        # NumPy works in double precision, whatever it is given.
        tensors = [_native.tensor_of(each.astype(float)) for each in arrays]
        try:
            found = (_det if name == "det" else getattr(_torch.linalg, name))(
                *tensors, *args[operand_count:], **options
            )
        except _torch.linalg.LinAlgError:
            raise LinAlgError("Singular matrix") from None
        dtype = _torch.float32 if _np.result_type(*arrays) == _np.float32 else _torch.float64

        def as_array(part: Any) -> Any:
            return _unwrapped(_from_kernel(part.to(dtype) if part.is_floating_point() else part))

        return as_array(found) if result is None else result(*map(as_array, found))

    return _native.computes(name, call, name)


norm = _native.computes("norm", _norm, "norm")
det, inv, solve, eigvalsh = _of_torch("det"), _of_torch("inv"), _of_torch("solve", 2), _of_torch("eigvalsh")
pinv, matrix_rank = _of_torch("pinv", 1, False), _of_torch("matrix_rank", 1, False)
svd = _of_torch("svd", 1, False, _namedtuple("SVDResult", "U S Vh"))
qr = _of_torch("qr", 1, False, _namedtuple("QRResult", "Q R"))
eigh = _of_torch("eigh", 1, True, _namedtuple("EighResult", "eigenvalues eigenvectors"))
