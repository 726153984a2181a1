"""Clipping. It is ordinary arithmetic, so a gradient that the program set by hand keeps its values."""

from __future__ import annotations as _annotations

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterable

    from torch import Tensor


def _gradients(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    listed = [parameters] if isinstance(parameters, torch.Tensor) else parameters
    return [each.grad for each in listed if each.grad is not None]


def get_total_norm(
    tensors: Tensor | Iterable[Tensor],
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    listed, order = [tensors] if isinstance(tensors, torch.Tensor) else list(tensors), float(norm_type)
    if not listed:
        return torch.tensor(0.0)
    with torch.no_grad():
        total = torch.stack([each.norm(order).to(listed[0].device) for each in listed]).norm(order)
    if error_if_nonfinite and not total.isfinite():
        raise RuntimeError(
            f"The total norm of order {order} for gradients from `parameters` is non-finite, so it cannot be "
            "clipped. To disable this error and scale the gradients by the non-finite norm anyway, set "
            "`error_if_nonfinite=False`"
        )
    return total


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    gradients, limit = _gradients(parameters), float(max_norm)
    total = get_total_norm(gradients, norm_type, error_if_nonfinite)
    with torch.no_grad():
        factor = (limit / (total + 1e-6)).clamp(max=1.0)
        for each in gradients:
            each.mul_(factor.to(each.device))
    return total


clip_grad_norm = clip_grad_norm_


def clip_grad_value_(parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None) -> None:
    with torch.no_grad():
        for each in _gradients(parameters):
            each.clamp_(-float(clip_value), float(clip_value))
