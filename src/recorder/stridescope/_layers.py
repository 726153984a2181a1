"""The layers of torch.nn whose whole forward is one call, and the settings from which the engine builds them again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch
from torch import nn

from ._arguments import Arguments, Blueprint
from ._log import Json
from ._modules import members_of, parts_of

_CELL = "input_size hidden_size bias"
_RECURRENT = f"{_CELL} num_layers batch_first dropout bidirectional"
_NORM = "num_features eps momentum affine track_running_stats"
_SETTINGS: dict[type[nn.Module], str] = {
    nn.RNN: f"{_RECURRENT} nonlinearity",
    nn.GRU: _RECURRENT,
    nn.LSTM: f"{_RECURRENT} proj_size",
    nn.RNNCell: f"{_CELL} nonlinearity",
    nn.GRUCell: _CELL,
    nn.LSTMCell: _CELL,
    nn.MultiheadAttention: "embed_dim num_heads dropout add_zero_attn kdim vdim batch_first",
    nn.EmbeddingBag: "num_embeddings embedding_dim mode include_last_offset",
    **dict.fromkeys((nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d), _NORM),
    **dict.fromkeys((nn.InstanceNorm1d, nn.InstanceNorm2d, nn.InstanceNorm3d), _NORM),
    # These two only where PyTorch fuses them, which it would not do under a mode.
    nn.TransformerEncoderLayer: "norm_first",
    nn.TransformerEncoder: "mask_check",
}
KINDS = tuple(_SETTINGS)


def _kind_of(layer: object) -> type[nn.Module] | None:
    return next((kind for kind in type(layer).__mro__ if kind in _SETTINGS), None)


def _is_inferring(layer: nn.Module, source: object) -> bool:
    if layer.training or not isinstance(source, torch.Tensor) or source.dim() != 3 or torch.is_autocast_enabled():
        return False
    operands = (source, *dict(members_of(layer)).values())
    is_tracked = torch.is_grad_enabled() and any(each.requires_grad for each in operands)
    return torch.backends.mha.get_fastpath_enabled() and not is_tracked


def _has_fused_kernel(layer: Any) -> bool:
    attention = layer.self_attn
    is_joint = attention.batch_first and attention._qkv_same_embed_dim and attention.in_proj_bias is not None
    is_usual = is_joint and attention.num_heads % 2 == 0 and layer.activation_relu_or_gelu
    is_hooked = any(part._forward_hooks or part._forward_pre_hooks for _, part in parts_of(layer))
    return is_usual and layer.norm1.eps == layer.norm2.eps and not is_hooked


def whole_kind(layer: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> type[nn.Module] | None:
    """None if this call of `forward` is to be recorded from the inside."""
    kind = _kind_of(layer)
    given = {**dict(zip(("src", "mask", "src_key_padding_mask"), args)), **kwargs}
    if kind is nn.TransformerEncoderLayer:
        return kind if _is_inferring(layer, given.get("src")) and _has_fused_kernel(layer) else None
    if kind is nn.TransformerEncoder:
        has_only_padding = given.get("src_key_padding_mask") is not None and given.get("mask") is None
        drops_padding = has_only_padding and getattr(layer, "use_nested_tensor", False)
        return kind if drops_padding and _is_inferring(layer.layers[0], given.get("src")) else None
    return kind


def _is_plain_encoder(encoder: Any) -> bool:
    def is_plain(layer: nn.Module) -> bool:
        is_unchanged = getattr(layer.forward, "__func__", None) is nn.TransformerEncoderLayer.forward
        is_like_first = is_unchanged and _settings_of(layer) == _settings_of(encoder.layers[0])
        return is_like_first and not layer.training and _has_fused_kernel(layer)

    return all(map(is_plain, encoder.layers)) and type(encoder.norm) in (type(None), nn.LayerNorm)


def _settings_of(layer: Any) -> dict[str, object]:
    kind = _kind_of(layer)
    assert kind is not None
    settings = {name: getattr(layer, name) for name in _SETTINGS[kind].split()}
    if kind is nn.MultiheadAttention:
        settings.update(bias=layer.in_proj_bias is not None, add_bias_kv=layer.bias_k is not None)
    elif kind is nn.TransformerEncoderLayer:
        settings.update(d_model=layer.self_attn.embed_dim, nhead=layer.self_attn.num_heads, batch_first=True)
        settings.update(dim_feedforward=len(layer.linear1.weight), layer_norm_eps=layer.norm1.eps)
        settings.update(activation="gelu" if layer.activation_relu_or_gelu == 2 else "relu")
    elif kind is nn.TransformerEncoder:
        settings.update(encoder_layer=Blueprint("TransformerEncoderLayer", _settings_of(layer.layers[0])))
        settings.update(num_layers=len(layer.layers))
        if (norm := layer.norm) is not None:
            affine = {"elementwise_affine": norm.weight is not None, "bias": norm.bias is not None}
            sizes = {"normalized_shape": norm.normalized_shape, "eps": norm.eps}
            settings.update(norm=Blueprint("LayerNorm", {**sizes, **affine}))
    return settings


def layer_fields(layer: nn.Module, arguments: Arguments) -> Json | None:
    """None for one that the engine cannot build."""
    if isinstance(layer, nn.TransformerEncoder) and not _is_plain_encoder(layer):
        return None
    return {
        "settings": arguments.named(_settings_of(layer).items()),
        "state": arguments.named(members_of(layer)),
        "training": layer.training,
    }
