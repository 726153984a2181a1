from __future__ import annotations as _annotations

from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import chosen_reduction

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import Any

    from torch import Tensor


def _loss_of(layer: Module, *operands: Any) -> Tensor:
    settings = {name: getattr(layer, name) for name in layer._settings.split()}
    return getattr(F, layer._function)(*operands, reduction=layer.reduction, **settings)


class _Loss(Module):
    """Calls `F.<_function>` with the reduction and the attributes that `_settings` names."""

    _settings = ""

    def __init__(self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean") -> None:
        super().__init__()
        self.reduction = chosen_reduction(size_average, reduce, reduction)

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return _loss_of(self, input, target)


class _WeightedLoss(_Loss):
    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        self.register_buffer("weight", weight)


class MSELoss(_Loss):
    _function = "mse_loss"


class L1Loss(_Loss):
    _function = "l1_loss"


class SmoothL1Loss(_Loss):
    _function, _settings = "smooth_l1_loss", "beta"

    def __init__(
        self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean", beta: float = 1.0
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        self.beta = beta


class HuberLoss(_Loss):
    _function, _settings = "huber_loss", "delta"

    def __init__(self, reduction: str = "mean", delta: float = 1.0) -> None:
        super().__init__(reduction=reduction)
        self.delta = delta


class KLDivLoss(_Loss):
    _function, _settings = "kl_div", "log_target"

    def __init__(
        self,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
        log_target: bool = False,
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        self.log_target = log_target


class BCELoss(_WeightedLoss):
    _function, _settings = "binary_cross_entropy", "weight"


class BCEWithLogitsLoss(_Loss):
    _function, _settings = "binary_cross_entropy_with_logits", "weight pos_weight"

    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
        pos_weight: Tensor | None = None,
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        self.register_buffer("weight", weight)
        self.register_buffer("pos_weight", pos_weight)


class NLLLoss(_WeightedLoss):
    _function, _settings = "nll_loss", "weight ignore_index"

    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: bool | None = None,
        ignore_index: int = -100,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        super().__init__(weight, size_average, reduce, reduction)
        self.ignore_index = ignore_index


class CrossEntropyLoss(_WeightedLoss):
    _function, _settings = "cross_entropy", "weight ignore_index label_smoothing"

    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: bool | None = None,
        ignore_index: int = -100,
        reduce: bool | None = None,
        reduction: str = "mean",
        label_smoothing: float = 0.0,
    ) -> None:
        super().__init__(weight, size_average, reduce, reduction)
        vars(self).update(ignore_index=ignore_index, label_smoothing=label_smoothing)


class MultiLabelSoftMarginLoss(_WeightedLoss):
    _function, _settings = "multilabel_soft_margin_loss", "weight"


class PoissonNLLLoss(_Loss):
    _function, _settings = "poisson_nll_loss", "log_input full eps"

    def __init__(
        self,
        log_input: bool = True,
        full: bool = False,
        size_average: bool | None = None,
        eps: float = 1e-08,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        vars(self).update(log_input=log_input, full=full, eps=eps)


class HingeEmbeddingLoss(_Loss):
    _function, _settings = "hinge_embedding_loss", "margin"

    def __init__(
        self, margin: float = 1.0, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        self.margin = margin


class _PairLoss(_Loss):
    _settings = "margin"

    def __init__(
        self, margin: float = 0.0, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean"
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        self.margin = margin

    def forward(self, input1: Tensor, input2: Tensor, target: Tensor) -> Tensor:
        return _loss_of(self, input1, input2, target)


class MarginRankingLoss(_PairLoss):
    _function = "margin_ranking_loss"


class CosineEmbeddingLoss(_PairLoss):
    _function = "cosine_embedding_loss"


class TripletMarginLoss(_Loss):
    _function, _settings = "triplet_margin_loss", "margin p eps swap"

    def __init__(
        self,
        margin: float = 1.0,
        p: float = 2.0,
        eps: float = 1e-06,
        swap: bool = False,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        super().__init__(size_average, reduce, reduction)
        if margin <= 0:
            raise ValueError(f"TripletMarginLoss: expected margin to be greater than 0, got {margin} instead")
        vars(self).update(margin=margin, p=p, eps=eps, swap=swap)

    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        return _loss_of(self, anchor, positive, negative)


class CTCLoss(_Loss):
    _function, _settings = "ctc_loss", "blank zero_infinity"

    def __init__(self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False) -> None:
        super().__init__(reduction=reduction)
        vars(self).update(blank=blank, zero_infinity=zero_infinity)

    def forward(self, log_probs: Tensor, targets: Tensor, input_lengths: Any, target_lengths: Any) -> Tensor:
        return _loss_of(self, log_probs, targets, input_lengths, target_lengths)


class SoftMarginLoss(_Loss):
    _function = "soft_margin_loss"


class MultiMarginLoss(_WeightedLoss):
    _function, _settings = "multi_margin_loss", "p margin weight"

    def __init__(
        self,
        p: int = 1,
        margin: float = 1.0,
        weight: Tensor | None = None,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        super().__init__(weight, size_average, reduce, reduction)
        if p not in (1, 2):
            raise ValueError("only p == 1 and p == 2 supported")
        self.p, self.margin = p, margin


class MultiLabelMarginLoss(_Loss):
    _function = "multilabel_margin_loss"
