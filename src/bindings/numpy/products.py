"""Matrix products."""

from __future__ import annotations as _annotations

import numpy
import torch
from numpy._arrays import asarray, publish
from numpy._dtypes import BOOL, INT64, promote
from numpy._layouts import common_shape, from_kernel, iteration_order, shape_text, unwrapped
from numpy._native import computes, strided, tensor_of
from numpy._ufuncs import as_given, define_operator, stored

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy import generic, ndarray
    from torch import Tensor

    from bindings.hints import ArrayLike, Computed


SIGNATURE = "(n?,k),(k,m?)->(n?,m?)"


def multiplied(a: ndarray, b: ndarray) -> Tensor:
    dtype = promote(a.dtype, b.dtype)
    element = (INT64 if dtype is BOOL else dtype)._element
    return torch.matmul(tensor_of(a, element), tensor_of(b, element)).to(dtype._element)


def batch_of(a: ndarray) -> ndarray:
    return strided(a, a._sizes[:-2], a._steps[:-2]) if a.size else numpy.zeros(a._sizes[:-2])


def matmul(values: Sequence[ArrayLike], out: ndarray | None = None) -> Computed:
    a, b = [asarray(value) for value in values]
    if 0 in (a.ndim, b.ndim):
        raise ValueError(
            f"matmul: Input operand {int(a.ndim > 0)} does not have enough dimensions (has 0, "
            "gufunc core with signature "
            f"{SIGNATURE} requires 1)"
        )
    if a._sizes[-1] != b._sizes[-2:][0]:
        raise ValueError(
            f"matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature {SIGNATURE} "
            f"(size {b._sizes[-2:][0]} is different from {a._sizes[-1]})"
        )
    batch = common_shape([a._sizes[:-2], b._sizes[:-2]])
    if batch is None:
        remapped = [f"{shape_text(x._sizes)}->{shape_text(x._sizes[:-2] + (-1, -1))} " for x in (a, b)]
        raise ValueError(
            "operands could not be broadcast together with remapped shapes [original->remapped]: "
            f"{''.join(remapped).replace('-1', 'newaxis')} and requested "
            f"shape {shape_text((a._sizes[-2], b._sizes[-1]))}"
        )
    product = multiplied(a, b)
    order = [*iteration_order([batch_of(a), batch_of(b)], len(batch)), *range(len(batch), product.ndim)]
    result = from_kernel(product, order)
    return as_given(values, result) if out is None else stored("matmul", out, result)


publish(computes, "matmul")(lambda x1, x2: matmul([x1, x2]))
define_operator("matmul", "matmul", matmul, computes)


def dot(a: ArrayLike, b: ArrayLike) -> ndarray | generic:
    a, b = asarray(a), asarray(b)
    if 0 in (a.ndim, b.ndim):
        return a * b
    axis = max(b.ndim - 2, 0)
    if a._sizes[-1] != b._sizes[axis]:
        raise ValueError(
            f"shapes {shape_text(a._sizes)} and {shape_text(b._sizes)} not aligned: "
            f"{a._sizes[-1]} (dim {a.ndim - 1}) != {b._sizes[axis]} (dim {axis})"
        )
    b = numpy.moveaxis(b, axis, 0)
    columns = b.reshape(len(b), int(numpy.prod(b._sizes[1:])))
    return unwrapped(from_kernel(multiplied(a, columns).reshape(a._sizes[:-1] + b._sizes[1:])))


publish(computes, "dot", True, False)(dot)
publish(computes, "dot")(dot)
publish(computes, "outer")(lambda a, b: asarray(a).ravel()[:, None] * asarray(b).ravel())
