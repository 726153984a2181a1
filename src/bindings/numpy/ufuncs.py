"""Elementwise functions and operators: NumPy's dtypes, strides and errors around PyTorch's kernels."""

from __future__ import annotations as _annotations

import numpy
import torch
from numpy._arrays import asarray, ndarray, publish, query
from numpy._dtypes import BOOL, FLOAT64, INT8, common_dtype, generic, inexact, integer_limits, is_same_kind, to_dtype
from numpy._indexing import check_writeable, nonzero
from numpy._layouts import allocate, broadcast_shape, copied, fits, from_kernel, iteration_order, shape_text, unwrapped
from numpy._native import Strided, array_of, broadcasts, define_method, store, tensor_of, unsupported

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from torch import Tensor

    from bindings.hints import ArrayLike, Computed, DTypeLike, Shape


class UFuncTypeError(TypeError):
    pass


def operands_of(values: Sequence[ArrayLike]) -> list[ndarray | float]:
    """Python numbers stay as they are, since they have less say in the dtype."""
    return [value if type(value) in (bool, int, float) else asarray(value) for value in values]


def result_order(arrays: Sequence[ndarray], shape: Shape, dtype: numpy.dtype) -> Sequence[int]:
    """Operands that are all in Fortran order pass it on even to the axes of size 1."""
    shaped = [a for a in arrays if a.ndim]
    if len(shape) > 1 and all([a._sizes == shape and a._is_f and not a._is_c and a.dtype is dtype for a in shaped]):
        return range(len(shape))[::-1]
    return iteration_order(shaped, len(shape))


def stored(name: str, out: ndarray, result: ndarray) -> ndarray:
    check_writeable(out, "output array")
    if not is_same_kind(result.dtype, out.dtype):
        raise UFuncTypeError(
            f"Cannot cast ufunc '{name}' output from {result.dtype!r} to {out.dtype!r} with casting rule 'same_kind'"
        )
    if not fits(result._sizes, out._sizes):
        raise ValueError(
            f"non-broadcastable output operand with shape {shape_text(out._sizes)} doesn't match the broadcast shape "
            + shape_text(broadcast_shape([result, out]))
        )
    return store(out, result)


def as_given(values: Sequence[ArrayLike], result: ndarray) -> Computed:
    """A tensor among the operands makes the result a tensor."""
    return tensor_of(result) if any([isinstance(value, torch.Tensor) for value in values]) else unwrapped(result)


class Ufunc:
    """`rule` turns the operands' common dtype into the one to calculate in."""

    def __init__(self, name: str, kernel: Callable[..., Tensor] | str, rule: Callable[..., Any]) -> None:
        self.name, self.kernel, self.rule = name, kernel, rule

    def apply(
        self, values: Sequence[ArrayLike], out: ndarray | None = None, dtype: DTypeLike | None = None
    ) -> Computed:
        operands = operands_of(values)
        dtype = self.rule(self.name, to_dtype(dtype, None) or common_dtype(operands), operands)
        arrays = [x if isinstance(x, ndarray) else asarray(x, dtype) for x in operands]
        if out is not None:
            if not isinstance(out, ndarray):
                raise TypeError("return arrays must be of ArrayType")
            stored(self.name, out[..., None][..., :0], allocate((0,), BOOL if self.rule in TESTS else dtype))
        shape = broadcast_shape(arrays if out is None else [*arrays, out])
        kernel = getattr(torch, self.kernel) if isinstance(self.kernel, str) else self.kernel
        result = kernel(*[tensor_of(a, dtype._element) for a in arrays])
        if out is not None:
            return stored(self.name, out, array_of(result))
        return as_given(values, from_kernel(result, result_order(arrays, shape, dtype)))


def same(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    return dtype


def signed(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    if dtype is BOOL and name == "subtract":
        raise TypeError(
            "numpy boolean subtract, the `-` operator, is not supported, use the bitwise_xor, the `^` operator, or the "
            "logical_xor function instead."
        )
    if dtype is BOOL and name == "negative":
        raise TypeError(
            "The numpy boolean negative, the `-` operator, is not supported, use the `~` operator or the logical_not "
            "function instead."
        )
    return unsupported("np.{} of booleans", name) if dtype is BOOL else dtype


def numeric(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    return INT8 if dtype is BOOL else dtype


def real(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    return inexact(dtype)


def quotient(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    return dtype if dtype.kind == "f" else FLOAT64


def bits(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    if dtype.kind == "f":
        raise TypeError(
            f"ufunc '{name}' not supported for the input types, and the inputs could not be safely coerced to any "
            "supported types according to the casting rule ''safe''"
        )
    return INT8 if dtype is BOOL and "shift" in name else dtype


def compared(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    """Any Python integer can be compared with integers of any width."""
    return numpy.dtype(int) if dtype.kind in "iu" else dtype


def logical(name: str, dtype: numpy.dtype, operands: Sequence[ndarray | float]) -> numpy.dtype:
    return BOOL


TESTS = (compared, logical)


def zero_for_zero(kernel: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """An integer divided by 0 is 0."""
    return lambda x, y: kernel(x, y) if x.is_floating_point() else kernel(x, y + (y == 0)) * (y != 0)


def signed_remainder(x: Tensor, y: Tensor) -> Tensor:
    """Even a zero has the sign of the divisor, where PyTorch's has that of the dividend."""
    rest = torch.remainder(x, y)
    if not rest.is_floating_point():
        return rest
    size = rest.abs()
    return torch.where(y < 0, -size, size)


def power(x: Tensor, y: Tensor) -> Tensor:
    if not x.is_floating_point() and (y < 0).any() and x.numel():
        raise ValueError("Integers to negative integer powers are not allowed.")
    return torch.pow(x, y)


def on_floats(kernel: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda x: kernel(x) if x.is_floating_point() else x.clone()


def define(arity: int, rule: Callable[..., Any], names: str, kernel: Callable[..., Tensor] | str | None = None) -> None:
    name = names.split()[0]
    ufunc = UFUNCS[name] = Ufunc(name, kernel or name, rule)
    if arity == 1:
        publish(broadcasts, names)(lambda x, out=None, *, dtype=None: ufunc.apply([x], out, dtype))
    else:
        publish(broadcasts, names)(lambda x1, x2, out=None, *, dtype=None: ufunc.apply([x1, x2], out, dtype))


UFUNCS = {}
for arity, rule, names in (
    (2, same, "add multiply maximum minimum"),
    (2, signed, "subtract"),
    (2, real, "arctan2 hypot logaddexp"),
    (2, bits, "bitwise_and bitwise_or bitwise_xor"),
    (2, compared, "not_equal less less_equal greater greater_equal"),
    (2, logical, "logical_and logical_or logical_xor"),
    (1, signed, "negative"),
    (1, numeric, "square"),
    (
        1,
        real,
        "sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh deg2rad rad2deg",
    ),
    (1, compared, "isnan isinf isfinite"),
    (1, logical, "logical_not"),
):
    for name in names.split():
        define(arity, rule, name)
for name in ("floor", "ceil", "trunc"):
    define(1, same, name, on_floats(getattr(torch, name)))
define(2, quotient, "divide true_divide")
define(2, numeric, "floor_divide", zero_for_zero(torch.floor_divide))
define(2, numeric, "remainder mod", zero_for_zero(signed_remainder))
define(2, numeric, "power pow", power)
define(2, bits, "left_shift", "bitwise_left_shift")
define(2, bits, "right_shift", "bitwise_right_shift")
define(2, compared, "equal", "eq")
define(1, bits, "invert bitwise_not", "bitwise_not")
define(1, same, "absolute abs", lambda x: x.clone() if x.dtype is torch.bool else x.abs())
define(1, signed, "positive", "clone")
define(1, signed, "sign", lambda x: torch.where(x != x, x, x.sign()))
define(1, real, "rint", "round")
define(1, real, "fabs", "abs")
define(1, real, "radians", "deg2rad")
define(1, real, "degrees", "rad2deg")
numpy.asin, numpy.acos, numpy.atan, numpy.atan2 = numpy.arcsin, numpy.arccos, numpy.arctan, numpy.arctan2


def is_operand(value: object) -> bool:
    return isinstance(value, (int, float, Strided, list, tuple, range))


def forward_operator(name: str, apply: Callable[..., Any]) -> Callable[[ndarray, ArrayLike], Computed]:
    def operate(a: ndarray, other: ArrayLike) -> Computed:
        if isinstance(other, torch.Tensor):
            return with_tensor(name, a, other)
        if isinstance(a, generic) and name == "multiply" and isinstance(other, (list, tuple, str)):
            return NotImplemented
        if name == "power" and type(other) is int and other == 2 and isinstance(a, ndarray):
            return numpy.square(a)
        if is_operand(other):
            return apply([a, other])
        if name in ("equal", "not_equal") and (other is None or isinstance(other, str)):
            return unwrapped(numpy.full_like(a, name == "not_equal", bool))
        # NumPy would work through an array of objects, unless the class asks it to stand back.
        is_own = type(other).__module__ == "__main__" and not hasattr(other, "__array_priority__")
        if a.ndim and (other is None or isinstance(other, str) or is_own):
            unsupported("np.{} of an array and a {}", name, type(other).__name__)
        return NotImplemented

    return operate


def with_tensor(name: str, a: ndarray, tensor: Tensor) -> Computed:
    """An array leaves the operation to a tensor on its right, and few of those take an array."""
    if isinstance(a, generic) or name in ("multiply", "subtract", "matmul") or name.startswith(("less", "greater")):
        return NotImplemented
    if name == "add":
        raise TypeError(
            "Concatenation operation is not implemented for NumPy arrays, use np.concatenate() instead. Please do not "
            "rely on this error; it may not be given on all Python implementations."
        )
    if name not in ("equal", "not_equal"):
        unsupported("np.{} as an operator between an array and a tensor", name)
    return UFUNCS[name].apply([a, tensor])


def define_operator(dunder: str, name: str, apply: Callable[..., Any], kind: Callable[..., Any] = broadcasts) -> None:
    def reflected(a: ndarray, other: ArrayLike) -> Computed:
        if isinstance(a, generic) and name == "multiply" and isinstance(other, (list, tuple)):
            return NotImplemented
        return apply([other, a]) if is_operand(other) or isinstance(other, torch.Tensor) else NotImplemented

    def in_place(a: ndarray, other: ArrayLike) -> Computed:
        return apply([a, other], a) if is_operand(other) else NotImplemented

    define_method(Strided, f"__{dunder}__", kind(name, forward_operator(name, apply), name))
    if dunder not in ("eq", "ne", "lt", "le", "gt", "ge"):
        define_method(Strided, f"__r{dunder}__", kind(name, reflected, name))
        define_method(ndarray, f"__i{dunder}__", kind(name + "_", in_place, name))


for pair in (
    "add:add sub:subtract mul:multiply truediv:divide floordiv:floor_divide mod:remainder pow:power and:bitwise_and "
    "or:bitwise_or xor:bitwise_xor lshift:left_shift rshift:right_shift eq:equal ne:not_equal lt:less le:less_equal "
    "gt:greater ge:greater_equal"
).split():
    dunder, name = pair.split(":")
    define_operator(dunder, name, UFUNCS[name].apply)
for dunder, name in (("neg", "negative"), ("pos", "positive"), ("abs", "absolute"), ("invert", "invert")):
    define_method(Strided, f"__{dunder}__", getattr(numpy, name))
Strided.__divmod__ = lambda a, b: (a // b, a % b)
Strided.__rdivmod__ = lambda a, b: (b // a, b % a)


@publish(broadcasts, "where")
def where(condition: ArrayLike, *choices: ArrayLike) -> ndarray | tuple[ndarray, ...]:
    if not choices:
        return nonzero(asarray(condition))
    if len(choices) != 2:
        raise ValueError("either both or neither of x and y should be given")
    operands = operands_of(choices)
    dtype = common_dtype(operands)
    arrays = [asarray(condition), *[x if isinstance(x, ndarray) else asarray(x, dtype) for x in operands]]
    rank, element = len(broadcast_shape(arrays)), dtype._element
    tensors = [tensor_of(a, kind) for a, kind in zip(arrays, (torch.bool, element, element))]
    return from_kernel(torch.where(*tensors), iteration_order(arrays, rank))


@publish(broadcasts, "clip", method=True)
def clip(
    a: ArrayLike,
    a_min: ArrayLike | None = None,
    a_max: ArrayLike | None = None,
    out: ndarray | None = None,
    *,
    min: ArrayLike | None = None,
    max: ArrayLike | None = None,
) -> Computed:
    lowest, highest = min if a_min is None else a_min, max if a_max is None else a_max
    if a.dtype.kind in "iu":
        limits = integer_limits(a.dtype)
        lowest = None if type(lowest) is int and lowest <= limits[0] else lowest
        highest = None if type(highest) is int and highest >= limits[1] else highest
    if lowest is None:
        return numpy.positive(a, out) if highest is None else numpy.minimum(a, highest, out)
    if highest is None:
        return numpy.maximum(a, lowest, out)
    return Ufunc("clip", lambda x, low, high: x.maximum(low).minimum(high), same).apply([a, lowest, highest], out)


@publish(broadcasts, "round", method=True)
def rounded(a: ArrayLike, decimals: int = 0) -> Computed:
    if a.dtype.kind in "iu" and decimals >= 0:
        return unwrapped(copied(a))
    if decimals == 0:
        return numpy.rint(a)
    scale = 10.0 ** abs(decimals)
    result = numpy.rint(a * scale) / scale if decimals > 0 else numpy.rint(a / scale) * scale
    return unwrapped(copied(result, a.dtype, "F" if numpy.isfortran(a) else "C"))


numpy.around = numpy.round


@publish(broadcasts, "isclose")
def isclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False) -> Computed:
    a, b = operands_of([a, b])
    b = b * 1.0
    close = (numpy.abs(a - b) <= atol + rtol * numpy.abs(b)) & numpy.isfinite(b) | (a == b)
    return close | numpy.isnan(a) & numpy.isnan(b) if equal_nan else close


@query
def allclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False) -> bool:
    return isclose(a, b, rtol, atol, equal_nan).all().item()


@query
def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    a, b = asarray(a1), asarray(a2)
    return a._sizes == b._sizes and ((a == b) | (a != a) & (b != b) & bool(equal_nan)).all().item()


@query
def result_type(*values: ArrayLike) -> numpy.dtype:
    return common_dtype([x if type(x) in (bool, int, float, ndarray) else allocate((), to_dtype(x)) for x in values])
