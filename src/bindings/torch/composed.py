"""Functions of torch, and methods of Tensor, that are a few ops of the table."""

from __future__ import annotations as _annotations

from operator import itemgetter

import torch
from torch.nn._support import as_one_step, label, one_step

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


_RESULT_TYPES: dict[str, type] = {}


def named_results(name: str, fields: str, tensors: list[Tensor]) -> Any:
    """One of torch.return_types."""

    def describe(self: Any) -> str:
        lines = [f"{field}={value!r}" for field, value in zip(fields.split(), self)]
        return f"torch.return_types.{name}(\n" + ",\n".join(lines) + ")"

    if name not in _RESULT_TYPES:
        members = {field: property(itemgetter(at)) for at, field in enumerate(fields.split())}
        _RESULT_TYPES[name] = type(
            name, (tuple,), {"__module__": "torch.return_types", "__repr__": describe, **members}
        )
    return _RESULT_TYPES[name](tensors)


def _composed(grad_fn: str, is_floating: bool = False) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The errors of the parts are not those of PyTorch's one kernel, so a call that fails is unsupported."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        def checked(*args: Any, **kwargs: Any) -> Any:
            dtypes = {each.dtype for each in (*args, *kwargs.values()) if isinstance(each, torch.Tensor)}
            if len(dtypes) == 1 and torch.bool not in dtypes and (not is_floating or dtypes.pop().is_floating_point):
                try:
                    result = function(*args, **kwargs)
                    if type(result) is tuple:
                        return tuple([label(each, grad_fn) for each in result])
                    return label(result, grad_fn) if isinstance(result, torch.Tensor) else result
                except (RuntimeError, TypeError, IndexError, ValueError, AttributeError):
                    pass
            __unsupported__("{} with these arguments", function.__name__)

        checked.__name__ = function.__name__
        return one_step(checked)

    return decorate


def _in_place(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def store(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        result = function(input, *args, **kwargs)
        if result.shape != input.shape or (result.requires_grad and torch.is_grad_enabled()):
            __unsupported__("{}_ that broadcasts its tensor or requires grad", function.__name__)
        return torch._as_steps(input.copy_, result)

    return store


def _expect(holds: bool) -> None:
    if not holds:
        raise ValueError


def _times(factor: float, tensor: Tensor) -> Tensor:
    _expect(isinstance(factor, int) or tensor.is_floating_point())
    return factor * tensor


def _with_value_second(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """PyTorch still takes the old order, `addcmul(input, value, tensor1, tensor2)`."""

    def reordered(*args: Any, **kwargs: Any) -> Tensor:
        if len(args) == 4 and isinstance(args[1], (int, float)):
            return function(args[0], *args[2:], value=args[1], **kwargs)
        return function(*args, **kwargs)

    reordered.__name__ = function.__name__
    return reordered


@_with_value_second
@_composed("AddcmulBackward0")
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Tensor:
    return input + _times(value, tensor1) * tensor2


@_with_value_second
@_composed("AddcdivBackward0", True)
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Tensor:
    return input + value * tensor1 / tensor2


addcmul_, addcdiv_ = _in_place(addcmul), _in_place(addcdiv)


@_composed("AddmvBackward0")
def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: float = 1, alpha: float = 1) -> Tensor:
    product = _times(alpha, mat.mv(vec))
    return product + _times(beta, input.expand_as(product)) if beta else product


@_composed("VarMeanBackward0", True)
def var_mean(input: Tensor, dim: Any = None, *, keepdim: bool = False, **correction: Any) -> tuple[Tensor, Tensor]:
    return input.var(dim, keepdim=keepdim, **correction), input.mean(dim, keepdim)


@_composed("StdMeanBackward0", True)
def std_mean(input: Tensor, dim: Any = None, *, keepdim: bool = False, **correction: Any) -> tuple[Tensor, Tensor]:
    return input.std(dim, keepdim=keepdim, **correction), input.mean(dim, keepdim)


@_composed("DistBackward0", True)
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    return (input - other).norm(p)


@_composed("LinalgCrossBackward0")
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    dim = list(input.shape).index(3) if dim is None else dim
    _expect(input.dim() == other.dim() and input.size(dim) == other.size(dim) == 3)
    return (input.roll(-1, dim) * other.roll(1, dim) - input.roll(1, dim) * other.roll(-1, dim)).contiguous()


@_composed("FmaxBackward0")
def fmax(input: Tensor, other: Tensor) -> Tensor:
    return torch.where((input >= other) | (other != other), input, other)


@_composed("FminBackward0")
def fmin(input: Tensor, other: Tensor) -> Tensor:
    return torch.where((input <= other) | (other != other), input, other)


@_composed("LogitBackward0", True)
def logit(input: Tensor, eps: float | None = None) -> Tensor:
    shares = input if eps is None else input.clamp(eps, 1 - eps)
    return (shares / (1 - shares)).log()


@_composed("XlogyBackward0", True)
def xlogy(input: Tensor, other: Tensor) -> Tensor:
    return torch.where((input == 0) & (other == other), 0, input * other.log())


@_composed("SortBackward0")
def msort(input: Tensor) -> Tensor:
    return input.sort(0).values


@_composed("ViewBackward0")
def inner(input: Tensor, other: Tensor) -> Tensor:
    _expect(
        input.dim() > 0
        and other.dim() > 0
        and input.size(-1) == other.size(-1)
        and not input.requires_grad
        and not other.requires_grad
    )
    return torch.tensordot(input, other, ([-1], [-1]))


@_composed("DiagEmbedBackward0")
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    return input.flatten().diag(offset)


@_composed("SliceScatterBackward0")
def slice_scatter(
    input: Tensor, src: Tensor, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1
) -> Tensor:
    _expect(input.is_contiguous() and input.storage_offset() == 0)
    result = input.clone()
    part = result.movedim(dim, 0)[start:end:step].movedim(0, dim)
    _expect(part.shape == src.shape)
    part.copy_(src)
    return result


def sum_to_size(input: Tensor, *size: Any) -> Tensor:
    sizes = list(size[0] if len(size) == 1 and not isinstance(size[0], int) else size)
    extra = input.dim() - len(sizes)
    if extra < 0 or any([wanted not in (1, found) for wanted, found in zip(sizes, input.shape[extra:])]):
        raise RuntimeError(f"size {{{sizes}}} is not expandable to size {{{list(input.shape)}}}.")
    if not sizes:
        return torch._as_steps(input.sum)
    axes = [axis for axis, found in enumerate(input.shape) if axis < extra or sizes[axis - extra] != found]
    summed = torch._as_steps(input.sum, axes, True) if axes else input
    return summed.view(sizes) if extra else summed


def matrix_power(input: Tensor, n: int) -> Tensor:
    if input.dim() != 2 or input.size(0) != input.size(1) or type(n) is not int or n < 2:
        __unsupported__("matrix_power of anything but one square matrix, or with a power below 2,")

    def by_squaring(square: Tensor, left: int) -> Tensor:
        if left == 3:
            return square @ square @ square
        result = None
        while left:
            if left % 2:
                result = square if result is None else result @ square
            left //= 2
            square = square @ square if left else square
        return result

    return as_one_step("matrix_power", by_squaring, input, n)


def _pool(name: str) -> Callable[..., Tensor]:
    def pool(
        input: Tensor, kernel_size: Any, stride: Any = (), padding: Any = 0, dilation: Any = 1, ceil_mode: bool = False
    ) -> Tensor:
        function = getattr(torch.nn.functional, name)
        return torch._as_steps(function, input, kernel_size, stride or None, padding, dilation, ceil_mode)

    return pool


max_pool1d, max_pool2d, max_pool3d = _pool("max_pool1d"), _pool("max_pool2d"), _pool("max_pool3d")


def _window(name: str, base: float) -> Callable[..., Tensor]:
    def raised_cosine(
        window_length: int, periodic: bool = True, *, dtype: torch.dtype | None = None, device: Any = None
    ) -> Tensor:
        if type(window_length) is not int or window_length < 2 or not (dtype is None or dtype.is_floating_point):
            __unsupported__("{} of integers, or of fewer than two,", name)
        steps = torch.arange(window_length, dtype=dtype or torch.get_default_dtype(), device=device)
        return (steps * (2 * torch.pi / (window_length - (not periodic)))).cos() * (base - 1) + base

    return lambda *args, **kwargs: as_one_step(name, raised_cosine, *args, **kwargs)


hann_window, hamming_window = _window("hann_window", 0.5), _window("hamming_window", 0.54)
