"""The functions of torch.nn.functional that are a few tensor ops each."""

from __future__ import annotations as _annotations

import torch
from torch.nn import functional as F
from torch.nn._support import (
    as_steps,
    check_floating,
    check_tensors,
    dtype_in_errors,
    label,
    one_step,
    step_if_failing,
    suggested_format,
)

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence

    from torch import Tensor

    from bindings.hints import __note__, __unsupported__


def padding_row(padding_idx: int | None, row_count: int) -> int | None:
    if padding_idx and not -row_count <= padding_idx < row_count:
        raise AssertionError("Padding_idx must be within num_embeddings")
    return padding_idx and padding_idx % row_count


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    row = -1 if padding_idx is None else padding_row(padding_idx, weight.size(0))
    if max_norm is not None:
        # The rows that are looked up shrink, in the table itself.
        used = input.flatten()
        rows = torch.embedding(weight.data, used)
        norms = rows.norm(norm_type, 1, True)
        weight.data[used] = torch.where(norms > max_norm, rows * (max_norm / (norms + 1e-7)), rows)
    return as_steps(torch.embedding, weight, input, row, sparse=bool(sparse))


def _softmax_axis(input: Tensor, dim: int | None) -> int:
    if dim is not None:
        return dim
    guess = 0 if input.dim() in (0, 1, 3) else 1
    __note__("No `dim` was given for a softmax, so PyTorch takes dim={}.", guess)
    return guess


def softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: torch.dtype | None = None) -> Tensor:
    return step_if_failing("softmax", lambda: as_steps(input.softmax, _softmax_axis(input, dim), dtype), input)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: torch.dtype | None = None
) -> Tensor:
    return step_if_failing("log_softmax", lambda: as_steps(input.log_softmax, _softmax_axis(input, dim), dtype), input)


@one_step
def softmin(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: torch.dtype | None = None) -> Tensor:
    return softmax(-input, dim, dtype=dtype)


@one_step
def softsign(input: Tensor) -> Tensor:
    return input / (1 + input.abs())


@one_step
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    check_tensors("prelu", input=input, weight=weight)
    if input.dtype != weight.dtype:
        types = f"'{dtype_in_errors(input)}' and '{dtype_in_errors(weight)}'"
        raise RuntimeError(f"prelu: Type promoting not supported. Got {types}")
    channels = input.size(1) if input.dim() > 1 else 1
    if weight.numel() not in (1, channels):
        raise RuntimeError(
            "Mismatch of parameter numbers and input channel size. "
            f"Found parameter numbers = {weight.numel()} and channel size = {channels}."
        )
    slopes = weight.reshape([-1] + [1] * (input.dim() - 2) if input.dim() else [])
    return label(torch.where(input > 0, input, input * slopes), "PreluKernelBackward0")


@one_step
def normalize(input: Tensor, p: float = 2.0, dim: int = 1, eps: float = 1e-12, out: Tensor | None = None) -> Tensor:
    if out is not None:
        __unsupported__("the argument 'out' of normalize")
    lengths = input.norm(p, dim, True).clamp(min=eps)
    return input / lengths.expand(input.shape)


@one_step
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-08) -> Tensor:
    check_tensors("cosine_similarity", x1=x1, x2=x2)
    dtype = torch.result_type(x1, x2)
    if not dtype.is_floating_point:
        raise RuntimeError(
            f"expected common dtype to be floating point, yet common dtype is {dtype_in_errors(x1 + x2)}"
        )
    first, second = [
        x / x.norm(2, dim, True).clamp(min=eps) for x in torch.broadcast_tensors(x1.to(dtype), x2.to(dtype))
    ]
    return (first * second).sum(dim)


@one_step
def pairwise_distance(x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-06, keepdim: bool = False) -> Tensor:
    check_tensors("pairwise_distance", x1=x1, x2=x2)
    return label((x1 - x2 + eps).norm(p, -1, keepdim), "NormBackward1")


@one_step
def rms_norm(
    input: Tensor, normalized_shape: Sequence[int], weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    check_tensors("rms_norm", input=input)
    sizes = list(normalized_shape)
    if list(input.shape[-len(sizes) :]) != sizes:
        raise RuntimeError(
            f"Given normalized_shape={sizes}, expected input with shape [*{str(sizes)[1:]}, "
            f"but got input of size{list(input.shape)}"
        )
    check_floating("rms_norm", input)
    wide = input if input.dtype == torch.float64 else input.float()
    squares = wide.square().mean(list(range(-len(sizes), 0)), True)
    output = wide * (squares + (torch.finfo(wide.dtype).eps if eps is None else eps)).rsqrt()
    return (
        (output if weight is None else output * weight)
        .to(input.dtype)
        .contiguous(memory_format=suggested_format(input))
    )


@one_step
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor:
    if running_mean is not None or running_var is not None or not use_input_stats:
        __unsupported__("instance normalization with running statistics")
    if input.shape[2:].numel() == 1:
        raise ValueError(f"Expected more than 1 spatial element when training, got input size {input.shape}")
    return label(F.group_norm(input.contiguous(), input.size(1), weight, bias, eps), "ViewBackward0")
