"""Complex tensors, as far as rotary embeddings and first lessons need them. Each is held as `view_as_real` shows it."""

from __future__ import annotations as _annotations

import operator
from collections import namedtuple

import torch
from torch._complex_numbers import combined
from torch._complex_numbers import complex as Number
from torch.nn._support import as_one_step, become, check_tensors, dtype_in_errors, intercept_ops, label

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, Self

    from bindings.hints import __note__, __unsupported__

# These treat the real and the imaginary part alike, and each by itself.
_BY_PARTS = set(
    "T mT t transpose permute movedim view reshape flatten unflatten squeeze unsqueeze expand broadcast_to narrow "
    "select __getitem__ index_select contiguous clone cpu cuda repeat repeat_interleave flip roll cat concat stack "
    "split chunk unbind sum mean neg".split()
)
_ABOUT_LAYOUT = set("shape size stride storage_offset is_contiguous dim ndim numel __len__".split())
_ABOUT_PLACE = set(
    "device is_cpu is_cuda is_meta data_ptr untyped_storage nbytes layout is_nested is_leaf is_tensor".split()
)
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
# A step shows `z` as `z.re_im`, since its pairs have another shape and dtype than it has.
_Shown = namedtuple("_Shown", "re_im")


class dtype:
    __module__ = "torch"
    is_complex, is_floating_point = True, False

    def __init__(self, part: torch.dtype) -> None:
        self.itemsize, self._part = 2 * part.itemsize, part

    def __repr__(self) -> str:
        return f"torch.complex{8 * self.itemsize}"

    def __refuse__(self) -> NoReturn:
        __unsupported__("this use of {}", self)


def _make(name: str, op: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    from torch._complex_creation import make

    return make(name, op, *args, **kwargs)


complex64 = cfloat = dtype(torch.float32)
complex128 = cdouble = dtype(torch.float64)


class Complex(torch.Tensor):
    """The ops that it inherits arrive at `_run_op`."""

    __module__ = "torch"

    def __new__(cls, pairs: torch.Tensor) -> Self:
        instance = object()
        become(instance, cls)
        return instance  # type: ignore[return-value]

    def __init__(self, pairs: torch.Tensor) -> None:
        __note__("Complex numbers are shown as pairs of floats along a last axis.")
        self._pairs, self._shown = pairs, _Shown(pairs)

    dtype = property(lambda self: complex64 if self._pairs.dtype is torch.float32 else complex128)
    requires_grad = property(lambda self: self._pairs.requires_grad)
    real = property(lambda self: as_step("real", lambda: view_as_real(self)[..., 0], self))
    imag = property(lambda self: as_step("imag", lambda: view_as_real(self)[..., 1], self))

    def __refuse__(self, *args: Any, **kwargs: Any) -> NoReturn:
        __unsupported__("this use of a complex tensor")

    requires_grad_ = detach_ = backward = set_ = retain_grad = register_hook = numpy = __array__ = __refuse__
    __matmul__ = __rmatmul__ = __pow__ = __rpow__ = __rtruediv__ = __eq__ = __ne__ = __refuse__
    __iadd__ = __isub__ = __imul__ = __itruediv__ = __reduce_ex__ = __refuse__
    data = grad = _version = property(__refuse__)
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        if self.requires_grad:
            __unsupported__("printing a complex tensor that tracks gradients")
        return torch._complex_repr(self._pairs)

    def __format__(self, spec: str) -> str:
        return self.__refuse__() if spec or self.dim() == 0 else repr(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Complex:
        return Complex(self._pairs.__deepcopy__(memo))

    def is_complex(self) -> bool:
        return True

    def is_floating_point(self) -> bool:
        return False

    def element_size(self) -> int:
        return self.dtype.itemsize

    def detach(self) -> Complex:
        return Complex(self._pairs.detach())

    def to(self, *args: Any, **kwargs: Any) -> Any:
        for each in (*args, *kwargs.values()):
            if isinstance(each, (torch.dtype, torch.Tensor, torch.memory_format)):
                __unsupported__("converting a complex tensor to another kind")

        def part(each: Any) -> Any:
            return each._part if isinstance(each, dtype) else each

        settings = {name: part(value) for name, value in kwargs.items()}
        return as_step("to", lambda: _by_parts(torch.Tensor.to, [self, *map(part, args)], settings), self)

    def abs(self) -> Any:
        return _of_parts("abs", "AbsBackward0", torch.hypot, self)

    def angle(self) -> Any:
        return _of_parts("angle", "AngleBackward0", lambda real, imaginary: imaginary.atan2(real), self)

    def exp(self) -> Complex:
        real, imaginary = self._pairs.unbind(-1)
        length = real.exp()
        parts = length * imaginary.cos(), length * imaginary.sin()
        return as_step("exp", lambda: Complex(assembled(_shadow(self).neg(), *parts)), self)

    def conj(self) -> Complex:
        conjugate = _Conjugate(self._pairs * self._pairs.new_tensor([1, -1]))
        conjugate._shown = _Shown(self._shown.re_im[...])
        return as_step("conj", lambda: conjugate, self)

    def tolist(self) -> Any:
        def numbers(items: list[Any], rank: int) -> Any:
            return [numbers(each, rank - 1) for each in items] if rank else Number(*items)

        return numbers(self._pairs.tolist(), self.dim())

    def item(self) -> Any:
        return Number(*self._pairs.flatten().tolist()) if self.numel() == 1 else self.__refuse__()

    @staticmethod
    def _run_op(name: str, op: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], Complex) and not kwargs:
            if name in _ABOUT_PLACE:
                return op(args[0]._pairs)
            if name in vars(Complex) and len(args) == 1:
                return getattr(args[0], name)()
        if name in _ABOUT_LAYOUT:
            return op(*_mapped(_shadow, args), **kwargs)
        if name in _ARITHMETIC and len(args) == 2 and not kwargs:
            return as_step(name, lambda: _calculated(name, *args), *args)
        has_dtype = any([isinstance(each, torch.dtype) for each in (*args, *kwargs.values())])
        if name not in _BY_PARTS or has_dtype or not args or not _is_all_complex(args[0]) or "out" in kwargs:
            __unsupported__("{} on a complex tensor", name)
        return as_step(name, lambda: _by_parts(op, args, kwargs), *args)


class _Conjugate(Complex):
    """In PyTorch it is a view with a flag. Steps show that, but this holds a copy, so whatever could tell stops."""

    __module__ = "torch"
    real = imag = property(Complex.__refuse__)
    detach = to = Complex.__refuse__

    @staticmethod
    def _run_op(name: str, op: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if name not in (*_ARITHMETIC, "shape", "size", "dim", "abs"):
            __unsupported__("{} on a complex tensor", name)
        return Complex._run_op(name, op, *args, **kwargs)


for _class in (_Conjugate, Complex):
    _class.__name__ = _class.__qualname__ = "Tensor"
    intercept_ops(_class)
for _kind in (dtype, Number):
    _kind._run_op = staticmethod(_make)
    intercept_ops(_kind)


def _is_all_complex(value: Any) -> bool:
    return all(map(_is_all_complex, value)) if isinstance(value, (list, tuple)) else isinstance(value, Complex)


def _mapped(function: Callable[[Complex], Any], value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)([_mapped(function, each) for each in value])
    return function(value) if isinstance(value, Complex) else value


def _pairs_in(value: Any) -> Any:
    return _mapped(lambda z: z._shown, value)


def as_step(name: str, work: Callable[[], Any], *operands: Any) -> Any:
    """The step shows pairs, as a recording of real PyTorch does."""
    made = []

    def on_pairs(*_: Any) -> Any:
        made.append(work())
        return _pairs_in(made[0])

    as_one_step(name, on_pairs, *_pairs_in(operands))
    return made[0]


def _shadow(z: Complex) -> torch.Tensor:
    """A real tensor with the layout of `z`. An op on it gives the layout of the complex result, or its error."""
    pairs = z._pairs
    steps = [step // 2 for step in pairs.stride()[:-1]]
    cells = pairs.detach().new_empty(pairs.untyped_storage().nbytes() // z.dtype.itemsize)
    return cells.as_strided(pairs.shape[:-1], steps, pairs.storage_offset() // 2)


def _pair_layout(model: torch.Tensor) -> tuple[list[int], list[int]]:
    return [*model.shape, 2], [2 * step for step in model.stride()] + [1]


def assembled(model: torch.Tensor, real: torch.Tensor, imaginary: torch.Tensor) -> torch.Tensor:
    pairs = torch.empty_strided(*_pair_layout(model), dtype=model.dtype, device=model.device)
    return pairs.copy_(torch.stack(torch.broadcast_tensors(real, imaginary), -1))


def _by_parts(op: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    source, shadow = args[0], _mapped(_shadow, args[0])

    def viewed(model: torch.Tensor) -> Complex:
        layout = *_pair_layout(model), 2 * model.storage_offset()
        return source if model is shadow else Complex(source._pairs.as_strided(*layout))

    def of_part(part: int) -> torch.Tensor:
        return op(_mapped(lambda z: z._pairs[..., part], source), *args[1:], **kwargs)

    result = op(shadow, *args[1:], **kwargs)
    if isinstance(result, tuple):
        return tuple(map(viewed, result))
    is_view = isinstance(source, Complex) and result.untyped_storage() is shadow.untyped_storage()
    return viewed(result) if is_view else Complex(assembled(result, of_part(0), of_part(1)))


def _calculated(name: str, left: Any, right: Any) -> Complex:
    model = _ARITHMETIC[name](*[1.0 if isinstance(each, Number) else _mapped(_shadow, each) for each in (left, right)])
    if model.dtype not in (torch.float32, torch.float64):
        __unsupported__("complex numbers of half precision")

    def parts(operand: Any) -> Any:
        if isinstance(operand, Complex):
            return operand._pairs.unbind(-1)
        return (operand.real, operand.imag) if isinstance(operand, Number) else (operand, 0.0)

    found = combined(name, *parts(left), *parts(right))
    return Complex(assembled(model, *[torch.as_tensor(each, dtype=model.dtype, device=model.device) for each in found]))


def calculation(name: str, left: Any, right: Any) -> Complex:
    tensors = [each for each in (left, right) if not isinstance(each, Number)]
    step = "rsub" if name == "sub" and isinstance(left, Number) else name
    return as_step(step, lambda: _calculated(name, left, right), *tensors)


def _operator(name: str, is_reflected: bool) -> Callable[[Complex, Any], Complex]:
    def apply(z: Complex, other: Any) -> Any:
        operands = (other, z) if is_reflected else (z, other)
        if isinstance(other, Number):
            return calculation(name, *operands)
        is_reversed = is_reflected and name == "sub" and not isinstance(other, torch.Tensor)
        return as_step("rsub" if is_reversed else name, lambda: _calculated(name, *operands), *operands)

    return apply


for _name in ("add", "sub", "mul"):
    setattr(Complex, f"__{_name}__", _operator(_name, False))
    setattr(Complex, f"__r{_name}__", _operator(_name, True))
Complex.__truediv__ = _operator("div", False)


def _of_parts(name: str, grad_fn: str, function: Callable[..., torch.Tensor], z: Complex) -> Any:
    return as_step(name, lambda: label(function(*z._pairs.unbind(-1)), grad_fn), z)


def view_as_real(input: Complex) -> Any:
    return as_step("view_as_real", lambda: _viewed_as_real(input), input)


def view_as_complex(input: torch.Tensor) -> Any:
    return as_step("view_as_complex", lambda: _viewed_as_complex(input), input)


def _viewed_as_real(input: Complex) -> torch.Tensor:
    check_tensors("view_as_real", input=input)
    if not isinstance(input, Complex):
        raise RuntimeError("view_as_real is only supported for complex tensors")
    if isinstance(input, _Conjugate):
        input.__refuse__()
    return label(input._pairs[...], "ViewAsRealBackward0")


def _viewed_as_complex(input: torch.Tensor) -> Complex:
    check_tensors("view_as_complex", input=input)
    if isinstance(input, Complex) or input.dtype is torch.float16:
        __unsupported__("view_as_complex of {}", input.dtype)
    if input.dtype not in (torch.float32, torch.float64):
        raise RuntimeError(
            "view_as_complex is only supported for half, float and double tensors, but got a tensor of scalar type: "
            + dtype_in_errors(input)
        )
    if input.dim() == 0:
        raise RuntimeError("Input tensor must have one or more dimensions")
    if input.size(-1) != 2:
        raise RuntimeError("Tensor must have a last dimension of size 2")
    if input.stride(-1) != 1:
        raise RuntimeError("Tensor must have a last dimension with stride 1")
    if any([step % 2 and size != 1 for size, step in zip(input.shape, input.stride()[:-1])]):
        raise RuntimeError("Tensor must have a stride divisible by 2 for all but last dimension")
    if input.storage_offset() % 2:
        raise RuntimeError("Tensor must have a storage_offset divisible by 2")
    return Complex(input[...])


def _built(name: str, first: torch.Tensor, second: torch.Tensor, parts: Callable[[], Any]) -> Complex:
    check_tensors(name, input=first, other=second)
    if not {first.dtype, second.dtype} <= {torch.float32, torch.float64, torch.float16}:
        found = f"{dtype_in_errors(first)} and {dtype_in_errors(second)}"
        raise RuntimeError(f"Expected both inputs to be Half, Float or Double tensors but got {found}")
    if first.dtype is not second.dtype:
        found = f"{dtype_in_errors(first)} but got scalar type {dtype_in_errors(second)}"
        raise RuntimeError(f"Expected object of scalar type {found} for second argument")
    if first.dtype is torch.float16:
        __unsupported__("complex numbers of half precision")
    model = first.detach() + second.detach()
    return Complex(assembled(model, *parts()))


def complex(real: torch.Tensor, imag: torch.Tensor) -> Any:
    return as_step("complex", lambda: _built("complex", real, imag, lambda: (real, imag)), real, imag)


def polar(abs: torch.Tensor, angle: torch.Tensor) -> Any:
    def parts() -> tuple[torch.Tensor, torch.Tensor]:
        return abs * angle.cos(), abs * angle.sin()

    return as_step("polar", lambda: _built("polar", abs, angle, parts), abs, angle)
