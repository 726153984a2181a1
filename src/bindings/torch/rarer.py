"""Functions of torch, and methods of Tensor, that few programs use."""

from __future__ import annotations as _annotations

import itertools

import torch
from torch._composed import _composed, _expect, named_results
from torch.nn._support import as_steps, one_step

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


def _as_function(name: str) -> Callable[..., Tensor]:
    return lambda input, *args, **kwargs: as_steps(getattr(input, name), *args, **kwargs)


abs_, ceil_, clamp_, clip_, cos_, exp_, floor_ = map(_as_function, "abs_ ceil_ clamp_ clip_ cos_ exp_ floor_".split())
log_, neg_, round_, sigmoid_ = map(_as_function, "log_ neg_ round_ sigmoid_".split())
sin_, sqrt_, tanh_ = map(_as_function, "sin_ sqrt_ tanh_".split())


@one_step
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> Any:
    if not compute_uv:
        __unsupported__("{} with these arguments", "svd")
    U, S, Vh = torch.linalg.svd(input, not some)
    return named_results("svd", "U S V", [U, S, Vh.mT])


@_composed("AddbmmBackward0", True)
def addbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: float = 1, alpha: float = 1) -> Tensor:
    product = alpha * batch1.bmm(batch2).sum(0)
    return product + beta * input.expand_as(product) if beta else product


@_composed("AddrBackward0", True)
def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: float = 1, alpha: float = 1) -> Tensor:
    product = (alpha * vec1).outer(vec2)
    _expect(input.is_contiguous())
    return product + beta * input.expand_as(product) if beta else product


@_composed("VdotBackward0")
def vdot(input: Tensor, other: Tensor) -> Tensor:
    return input.dot(other)


@_composed("SgnBackward0")
def sgn(input: Tensor) -> Tensor:
    return input.sign()


@_composed("?")
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    _expect(not input.requires_grad and not values.requires_grad)
    return torch.where(input == 0, values, (input > 0).to(input.dtype))


@_composed("?")
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> Any:
    _expect(not input.requires_grad)
    axes = () if dim is None else dim
    return named_results("aminmax", "min max", [input.amin(axes, keepdim), input.amax(axes, keepdim)])


@_composed("?")
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> Any:
    """The least of the commonest values, and its last place. In longer rows an unstable sort decides the place."""
    _expect(input.dim() > 0 and input.size(dim) <= 16 and input.is_cpu and not input.requires_grad)
    values, places = input.movedim(dim, -1).sort(dim=-1, stable=True)
    runs = (values.unsqueeze(-1) == values.unsqueeze(-2)).tril().sum(-1)
    end = runs.argmax(-1, True)
    found = [each.gather(-1, end).movedim(-1, dim) for each in (values, places)]
    found = [(each if keepdim else each.squeeze(dim)).clone(memory_format=torch.contiguous_format) for each in found]
    return named_results("mode", "values indices", found)


@_composed("?", True)
def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    _expect(bins > 0 and min <= max and not input.requires_grad)
    low, high = (input.min().item(), input.max().item()) if min == max else (min, max)
    low, high = (low - 1, high + 1) if torch._is_known(low) and low == high else (low, high)
    flat = input.flatten()
    inside = (flat >= low) & (flat <= high)
    places = torch.where(inside, (flat - low) * bins / (flat.new_tensor(high) - low), 0).long().clamp(max=bins - 1)
    return flat.new_zeros(bins).index_add_(0, places, inside.to(flat.dtype))


@_composed("?", True)
def quantile(input: Tensor, q: Any, dim: int | None = None, keepdim: bool = False) -> Tensor:
    shares = torch.as_tensor(q, dtype=input.dtype, device=input.device)
    _expect(input.numel() > 0 and input.dim() > 0 and shares.dim() < 2 and bool(((shares >= 0) & (shares <= 1)).all()))
    ranked = (input.flatten() if dim is None else input.movedim(dim, -1)).sort(-1).values
    ranks = shares.flatten() * (ranked.size(-1) - 1)
    found = ranked[..., ranks.long()].lerp(ranked[..., ranks.ceil().long()], ranks.frac())
    found = torch.where(ranked[..., -1:].isnan(), torch.nan, found).movedim(-1, 0)
    _expect(shares.dim() == 0 or found.is_contiguous())  # Else PyTorch's result is a view with other strides.
    sizes = input.sum(dim, keepdim).shape
    return found.reshape(*shares.shape, *sizes) if sizes or shares.dim() else found.reshape(())


@_composed("?", True)
def cov(input: Tensor, *, correction: int = 1) -> Tensor:
    _expect(input.dim() in (1, 2) and input.size(-1) > correction)
    rows = torch.atleast_2d(input)
    centred = rows - rows.mean(1, True)
    return (centred @ centred.T / (rows.size(1) - correction)).squeeze()


@_composed("?", True)
def corrcoef(input: Tensor) -> Tensor:
    _expect(input.dim() == 2 and input.size(0) > 1)
    spread = cov(input)
    deviations = spread.diagonal().sqrt()
    return (spread / deviations.view(-1, 1) / deviations.view(1, -1)).clamp(-1, 1)


@_composed("StackBackward0")
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    _expect(input.dim() == 1 and r > 0 and not with_replacement)
    return input[torch.tensor(list(itertools.combinations(range(len(input)), r)), dtype=torch.long).view(-1, r)]


@_composed("RenormBackward0", True)
def renorm(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    _expect(input.dim() > 1 and p > 0 and maxnorm >= 0 and input.is_contiguous() and input.size(dim) > 0)
    lengths = input.norm(p, [axis for axis in range(input.dim()) if axis != dim % input.dim()], True)
    return input * torch.where(lengths > maxnorm, maxnorm / (lengths + 1e-7), 1)


def conj(input: Tensor) -> Tensor:
    return input.conj() if input.is_complex() else input


def real(input: Tensor) -> Tensor:
    return input.real if input.is_complex() else input


def imag(input: Tensor) -> Tensor:
    if not input.is_complex():
        raise RuntimeError("imag is not implemented for tensors with non-complex dtypes.")
    return input.imag


def angle(input: Tensor) -> Tensor:
    return input.angle() if input.is_complex() else __unsupported__("{} with these arguments", "angle")


def is_nonzero(input: Tensor) -> bool:
    return bool(input)


def asarray(obj: Any, *, dtype: torch.dtype | None = None, device: Any = None, **others: Any) -> Tensor:
    if any(others.values()) or (isinstance(obj, torch.Tensor) and obj.requires_grad):
        __unsupported__("{} with these arguments", "asarray")
    return as_steps(torch.as_tensor, obj, dtype=dtype, device=device)


def adjoint(input: Tensor) -> Tensor:
    return (
        as_steps(input.transpose, -2, -1) if input.dim() > 1 else __unsupported__("{} with these arguments", "adjoint")
    )


def resize(input: Tensor, *sizes: int) -> Tensor:
    if not input.is_contiguous() or torch.Size(sizes).numel() != input.numel() or input.requires_grad:
        __unsupported__("{} with these arguments", "resize")
    return as_steps(input.view, sizes)


def apply_(input: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    if input.requires_grad or not input.is_cpu or not input.is_contiguous():
        __unsupported__("{} with these arguments", "apply_")
    values = input.new_tensor([callable(each) for each in input.flatten().tolist()])
    return as_steps(input.copy_, values.view_as(input))


def is_pinned(input: Tensor) -> bool:
    """Without a GPU nothing can be pinned."""
    return __unsupported__("{} with these arguments", "is_pinned") if torch.cuda.is_available() else False


def get_num_threads() -> Any:
    from _skipped import Unknown

    return Unknown("platform")


get_num_interop_threads, set_num_interop_threads = get_num_threads, torch.set_num_threads
expit, spmm = torch.sigmoid, torch.mm
