"""Losses with a margin, and of likelihoods. Like PyTorch's, they are compositions, and raise what their parts raise."""

from __future__ import annotations as _annotations

import math

import torch
from torch.nn import functional as F
from torch.nn._support import check_reduction, chosen_reduction, label, one_step, reduced, surely

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from torch import Tensor

    from bindings.hints import __unsupported__


@one_step
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    if not input1.dim() == input2.dim() == target.dim():
        raise RuntimeError(
            "margin_ranking_loss : All input tensors should have same dimension but got sizes: "
            f"input1: {input1.shape}, input2: {input2.shape}, target: {target.shape} "
        )
    losses = (-target * (input1 - input2) + float(margin)).clamp_min(0)
    return reduced(losses, chosen_reduction(size_average, reduce, reduction))


@one_step
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    losses = torch.where(target != 1, (float(margin) - input).clamp_min(0), 0) + torch.where(target != -1, input, 0)
    return reduced(losses, chosen_reduction(size_average, reduce, reduction))


@one_step
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    axis = target.dim()
    if axis > 1:
        raise RuntimeError("0D or 1D target tensor expected, multi-target not supported")
    if not input1.dim() == input2.dim() == axis + 1:
        raise RuntimeError(
            f"{axis}D target tensor expects {axis + 1}D input tensors, but found inputs with sizes "
            f"{list(input1.shape)} and {list(input2.shape)}."
        )
    products = (input1 * input2).sum(axis)
    cosines = products / (((input1 * input1).sum(axis) + 1e-12) * ((input2 * input2).sum(axis) + 1e-12)).sqrt()
    losses = torch.where(target == 1, 1 - cosines, 0) + torch.where(target == -1, (cosines - margin).clamp_min(0), 0)
    return reduced(losses, chosen_reduction(size_average, reduce, reduction))


@one_step
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-06,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    check_reduction(reduction := chosen_reduction(size_average, reduce, reduction))
    if margin <= 0:
        raise ValueError(f"margin must be greater than 0, got {margin}")
    if not anchor.dim() == positive.dim() == negative.dim():
        raise RuntimeError(
            "The anchor, positive, and negative tensors are expected to have the same number of dimensions, but got: "
            f"anchor {anchor.dim()}D, positive {positive.dim()}D, and negative {negative.dim()}D inputs"
        )
    near, far = [F.pairwise_distance(anchor, other, p, eps) for other in (positive, negative)]
    if swap:
        far = far.minimum(F.pairwise_distance(positive, negative, p, eps))
    return reduced((margin + near - far).clamp_min(0), reduction)


@one_step
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    losses = -(target * F.logsigmoid(input) + (1 - target) * F.logsigmoid(-input))
    weighted = losses if weight is None else losses * weight
    return reduced(weighted.sum(-1) / input.size(-1), chosen_reduction(size_average, reduce, reduction))


@one_step
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-08,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    losses = input.exp() - target * input if log_input else input - target * (input + eps).log()
    if full:
        stirling = target * target.log() - target + 0.5 * (2 * math.pi * target).log()
        losses += stirling.masked_fill(target <= 1, 0)
    return reduced(losses, chosen_reduction(size_average, reduce, reduction))


@one_step
def soft_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
) -> Tensor:
    if input.shape != target.shape or not input.is_floating_point():
        __unsupported__("{} with these arguments", "soft_margin_loss")
    losses = (-input * target.to(input.dtype)).exp().log1p()
    return label(reduced(losses, chosen_reduction(size_average, reduce, reduction)), "SoftMarginLossBackward0")


@one_step
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    fits = input.dim() == 2 and target.shape == input.shape[:1] and target.dtype == torch.int64
    if not fits or p not in (1, 2) or surely(((target < 0) | (target >= input.size(1))).any()):
        __unsupported__("{} with these arguments", "multi_margin_loss")
    chosen = target.unsqueeze(1)
    shortfalls = (margin - input.gather(1, chosen) + input).clamp_min(0).pow(p).scatter(1, chosen, 0)
    losses = shortfalls.mean(1) if weight is None else shortfalls.mean(1) * weight[target]
    return label(reduced(losses, chosen_reduction(size_average, reduce, reduction)), "MultiMarginLossBackward0")


@one_step
def multilabel_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
) -> Tensor:
    fits = input.dim() == 2 and target.shape == input.shape and target.dtype == torch.int64
    if not fits or surely(((target < -1) | (target >= input.size(1))).any()):
        __unsupported__("{} with these arguments", "multilabel_margin_loss")
    # The classes of a row end at its first -1.
    counts = torch.zeros_like(target).scatter_add(1, target.clamp_min(0), (target >= 0).long().cumprod(1))
    shortfalls = (1 - input.unsqueeze(2) + input.unsqueeze(1)).clamp_min(0)
    losses = (shortfalls * counts.unsqueeze(2) * (counts == 0).unsqueeze(1)).sum((1, 2)) / input.size(1)
    return label(reduced(losses, chosen_reduction(size_average, reduce, reduction)), "MultilabelMarginLossBackward0")
