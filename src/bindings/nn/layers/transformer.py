"""The transformer's layers and stacks. Like a user's own modules, they show the calls that they make."""

from __future__ import annotations as _annotations

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn._support import as_steps

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from bindings.hints import __unsupported__


class _Block(nn.Module):
    """What encoder and decoder layers share. They differ in `_attentions`, the names of their attention modules."""

    _attentions: tuple[str, ...] = ()

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str | Callable[[Tensor], Tensor] = "relu",
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        **placement: Any,
    ) -> None:
        super().__init__()
        for name in self._attentions:
            attention = nn.MultiheadAttention(d_model, nhead, dropout, bias, batch_first=batch_first, **placement)
            self.add_module(name, attention)
        self.linear1 = nn.Linear(d_model, dim_feedforward, bias, **placement)
        self.dropout = nn.Dropout(dropout)
        self.linear2 = nn.Linear(dim_feedforward, d_model, bias, **placement)
        self.norm_first = norm_first
        parts = range(1, len(self._attentions) + 2)
        for part in parts:
            self.add_module(f"norm{part}", nn.LayerNorm(d_model, layer_norm_eps, bias=bias, **placement))
        for part in parts:
            self.add_module(f"dropout{part}", nn.Dropout(dropout))
        if isinstance(activation, str) and activation not in ("relu", "gelu"):
            raise RuntimeError(f"activation should be relu/gelu, not {activation}")
        self.activation = getattr(F, activation) if isinstance(activation, str) else activation

    def _residual(self, part: int, x: Tensor, branch: Callable[[Tensor], Tensor]) -> Tensor:
        norm, dropout = getattr(self, f"norm{part}"), getattr(self, f"dropout{part}")
        if self.norm_first:
            return as_steps(torch.add, x, dropout(branch(norm(x))))
        return norm(as_steps(torch.add, x, dropout(branch(x))))

    def _feed_forward(self, x: Tensor) -> Tensor:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


def _attending(
    attention: nn.Module, memory: Tensor | None, mask: Tensor | None, padding: Tensor | None, is_causal: bool | None
) -> Callable[[Tensor], Tensor]:
    def attend(x: Tensor) -> Tensor:
        source = x if memory is None else memory
        return attention(x, source, source, padding, False, mask, is_causal=bool(is_causal))[0]

    return attend


class TransformerEncoderLayer(_Block):
    _attentions = ("self_attn",)

    def forward(
        self,
        src: Tensor,
        src_mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: bool | None = False,
    ) -> Tensor:
        x = self._residual(1, src, _attending(self.self_attn, None, src_mask, src_key_padding_mask, is_causal))
        return self._residual(2, x, self._feed_forward)


class TransformerDecoderLayer(_Block):
    _attentions = ("self_attn", "multihead_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        tgt_is_causal: bool | None = False,
        memory_is_causal: bool = False,
    ) -> Tensor:
        x = self._residual(1, tgt, _attending(self.self_attn, None, tgt_mask, tgt_key_padding_mask, tgt_is_causal))
        recall = _attending(self.multihead_attn, memory, memory_mask, memory_key_padding_mask, memory_is_causal)
        return self._residual(3, self._residual(2, x, recall), self._feed_forward)


class _Stack(nn.Module):
    def __init__(self, layer: nn.Module, num_layers: int, norm: nn.Module | None) -> None:
        super().__init__()
        self.layers = nn.ModuleList([deepcopy(layer) for _ in range(num_layers)])
        self.num_layers = num_layers
        self.norm = norm

    def _through_layers(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        for layer in self.layers:
            x = layer(x, *args, **kwargs)
        return x if self.norm is None else self.norm(x)


class TransformerEncoder(_Stack):
    def __init__(
        self,
        encoder_layer: nn.Module,
        num_layers: int,
        norm: nn.Module | None = None,
        enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__(encoder_layer, num_layers, norm)
        vars(self).update(enable_nested_tensor=enable_nested_tensor, mask_check=mask_check)

    def forward(
        self,
        src: Tensor,
        mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: bool | None = None,
    ) -> Tensor:
        # PyTorch may then drop the padding, and give zeros in its place.
        if self.enable_nested_tensor and not self.training and src_key_padding_mask is not None and mask is None:
            __unsupported__("a padding mask in an evaluating TransformerEncoder, unless enable_nested_tensor=False")
        return self._through_layers(src, mask, src_key_padding_mask, is_causal)


class TransformerDecoder(_Stack):
    def __init__(self, decoder_layer: nn.Module, num_layers: int, norm: nn.Module | None = None) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    def forward(self, tgt: Tensor, memory: Tensor, *masks: Any, **named_masks: Any) -> Tensor:
        return self._through_layers(tgt, memory, *masks, **named_masks)


class Transformer(nn.Module):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        __unsupported__("nn.Transformer, other than as its encoder and decoder,")

    @staticmethod
    def generate_square_subsequent_mask(sz: int, device: Any = None, dtype: torch.dtype | None = None) -> Tensor:
        return as_steps(torch.triu, torch.full((sz, sz), float("-inf"), dtype=dtype, device=device), 1)
