"""Activations, normalizations and products that few programs use."""

from __future__ import annotations as _annotations

import torch
from torch.nn import functional as F
from torch.nn._support import check_floating, label, one_step, suggested_format

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from torch import Tensor

    from bindings.hints import Sizes, __unsupported__


def _stored(input: Tensor, result: Tensor, inplace: bool, grad_fn: str) -> Tensor:
    if inplace and input.requires_grad:
        __unsupported__("this activation in place on a tensor that requires grad")
    return input.copy_(result) if inplace else label(result, grad_fn)


@one_step
def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    if not input.is_floating_point():
        __unsupported__("threshold of integers")
    return _stored(input, torch.where(input <= threshold, value, input), inplace, "ThresholdBackward0")


@one_step
def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    if alpha == 0:
        raise RuntimeError("ZeroDivisionError: alpha cannot be 0 for CELU")
    check_floating("elu_cpu", input)
    return _stored(input, torch.where(input > 0, input, alpha * (input / alpha).expm1()), inplace, "CeluBackward0")


@one_step
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    check_floating("hardshrink_cpu", input)
    return label(torch.where(input.abs() <= lambd, 0, input), "HardshrinkBackward0")


@one_step
def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    if lambd < 0 or not input.is_floating_point():
        __unsupported__("{} with these arguments", "softshrink")
    return label(torch.where(input.abs() <= lambd, input * 0, input - lambd * input.sign()), "SoftshrinkBackward0")


@one_step
def tanhshrink(input: Tensor) -> Tensor:
    return input - input.tanh()


@one_step
def gumbel_softmax(logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1) -> Tensor:
    noise = logits.new_empty(logits.shape).exponential_().log()
    soft = ((logits - noise) / tau).softmax(dim)
    if not hard:
        return soft
    # The value is the one-hot choice, and the gradient that of the soft one.
    return logits.new_zeros(logits.shape).scatter_(dim, soft.argmax(dim, True), 1.0) - soft.detach() + soft


@one_step
def local_response_norm(input: Tensor, size: int, alpha: float = 0.0001, beta: float = 0.75, k: float = 1.0) -> Tensor:
    if input.dim() < 3 or size < 1 or not input.is_floating_point() or not input.is_contiguous():
        __unsupported__("local_response_norm of anything but a contiguous floating batch")
    squares = F.pad((input * input).movedim(1, -1), (size // 2, (size - 1) // 2))
    means = squares.unfold(-1, size, 1).mean(-1).movedim(-1, 1).contiguous()
    return input / (means * alpha + k).pow(beta)


@one_step
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    is_same_batch = input1.dim() > 0 and input1.dim() == input2.dim() and input1.shape[:-1] == input2.shape[:-1]
    if not is_same_batch or weight.shape[1:] != (input1.size(-1), input2.size(-1)):
        __unsupported__("bilinear with inputs that do not fit each other or the weight")
    rows = torch.einsum("ni,oij,nj->no", input1.reshape(-1, weight.size(1)), weight, input2.reshape(-1, weight.size(2)))
    output = rows.contiguous().view(*input1.shape[:-1], len(weight))
    return output if bias is None else output + bias


def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    if input.dim() < 3 or groups < 1 or input.size(1) % groups:
        __unsupported__("channel_shuffle of channels that do not divide into the groups")
    dealt = torch._as_steps(lambda: input.unflatten(1, (groups, -1)).transpose(1, 2).flatten(1, 2))
    return label(dealt.clone(memory_format=suggested_format(input)), "ChannelShuffleBackward0")


def upsample(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: float | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    return F.interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Tensor, size: Sizes | None = None, scale_factor: float | None = None) -> Tensor:
    return F.interpolate(input, size, scale_factor, "nearest")


def upsample_bilinear(input: Tensor, size: Sizes | None = None, scale_factor: float | None = None) -> Tensor:
    return F.interpolate(input, size, scale_factor, "bilinear", True)
