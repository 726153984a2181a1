"""nn.MultiheadAttention. Inside, tensors are (batch, head, position, feature)."""

from __future__ import annotations as _annotations

import torch
from torch.nn import Module, init
from torch.nn import functional as F
from torch.nn._attention import additive_mask, attention_weights
from torch.nn._support import as_one_step, label, new_parameter
from torch.nn.modules.linear import NonDynamicallyQuantizableLinear

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence

    from torch import Tensor

    from bindings.hints import Device, __unsupported__


def _check_ranks(query: Tensor, key: Tensor, value: Tensor, padding: Tensor | None, mask: Tensor | None) -> None:
    rank = query.dim()
    if rank not in (2, 3):
        raise AssertionError(f"query should be unbatched 2D or batched 3D tensor but received {rank}-D query tensor")
    start = f"For {'batched' if rank == 3 else 'unbatched'} ({rank}-D) `query`, expected"
    if key.dim() != rank or value.dim() != rank:
        found = f"{key.dim()}-D and {value.dim()}-D tensors respectively"
        raise AssertionError(f"{start} `key` and `value` to be {rank}-D but found {found}")
    if padding is not None and padding.dim() != rank - 1:
        found = f"{padding.dim()}-D tensor instead"
        raise AssertionError(f"{start} `key_padding_mask` to be `None` or {rank - 1}-D but found {found}")
    if mask is not None and mask.dim() not in (2, 3):
        raise AssertionError(f"{start} `attn_mask` to be `None`, 2-D or 3-D but found {mask.dim()}-D tensor instead")


def _blocking(mask: Tensor | None, name: str, dtype: torch.dtype) -> Tensor | None:
    """True means "do not look" here, unlike in scaled_dot_product_attention."""
    if mask.dtype == torch.bool:
        return additive_mask(~mask, dtype)  # type: ignore[operator]
    if not mask.is_floating_point():
        raise AssertionError(f"only bool and floating types of {name} are supported")
    return mask


def _score_offsets(
    padding: Tensor | None, mask: Tensor | None, sizes: Sequence[int], dtype: torch.dtype
) -> Tensor | None:
    batch, heads, targets, sources = sizes
    offsets = torch.zeros((), dtype=dtype)
    if mask is not None:
        wanted = (targets, sources) if mask.dim() == 2 else (batch * heads, targets, sources)
        if mask.shape != wanted:
            raise RuntimeError(f"The shape of the {mask.dim()}D attn_mask is {mask.shape}, but should be {wanted}.")
        offsets = _blocking(mask, "attn_mask", dtype)
        offsets = offsets if mask.dim() == 2 else offsets.reshape(sizes)
    if padding is not None:
        for axis, size in enumerate((batch, sources)):
            if padding.size(axis) != size:
                raise AssertionError(
                    f"Expected key_padded_mask.shape[{axis}] to be {size}, but got {padding.size(axis)}"
                )
        offsets = offsets + _blocking(padding, "key_padding_mask", dtype)[:, None, None]  # type: ignore[index]
    return offsets


class MultiheadAttention(Module):
    __module__ = "torch.nn.modules.activation"
    __real_names__ = "merge_masks"

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Device | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        if embed_dim <= 0 or num_heads <= 0:
            raise ValueError(
                "embed_dim and num_heads must be greater than 0, "
                f"got embed_dim={embed_dim} and num_heads={num_heads} instead"
            )
        if embed_dim % num_heads:
            raise AssertionError("embed_dim must be divisible by num_heads")
        if add_bias_kv or add_zero_attn:
            __unsupported__("MultiheadAttention with add_bias_kv or add_zero_attn")
        vars(self).update(embed_dim=embed_dim, num_heads=num_heads, head_dim=embed_dim // num_heads, dropout=dropout)
        vars(self).update(kdim=kdim or embed_dim, vdim=vdim or embed_dim, batch_first=batch_first)
        vars(self).update(bias_k=None, bias_v=None, add_zero_attn=False)
        is_joint = self._qkv_same_embed_dim = self.kdim == self.vdim == embed_dim
        for letter, width in zip("qkv", (embed_dim, self.kdim, self.vdim)):
            weight = None if is_joint else new_parameter((embed_dim, width), device, dtype)
            self.register_parameter(letter + "_proj_weight", weight)
        joint = new_parameter((3 * embed_dim, embed_dim), device, dtype) if is_joint else None
        self.register_parameter("in_proj_weight", joint)
        self.register_parameter("in_proj_bias", new_parameter(3 * embed_dim, device, dtype) if bias else None)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for name, parameter in self.named_parameters():
            if name.endswith("proj_weight"):
                init.xavier_uniform_(parameter)
            elif name.endswith("bias"):
                init.zeros_(parameter)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        def attend(
            query: Tensor, key: Tensor, value: Tensor, padding: Tensor | None, mask: Tensor | None
        ) -> tuple[Tensor, Tensor | None]:
            _check_ranks(query, key, value, padding, mask)
            if is_causal and mask is None:
                raise RuntimeError(
                    "Need attn_mask if specifying the is_causal hint. You may use the Transformer module method "
                    "`generate_square_subsequent_mask` to create this mask."
                )
            is_fused = self._is_fused(query, key, value, padding, mask)
            q, k, v = self._heads(query, key, value)
            if query.dim() == 2 and padding is not None:
                padding = padding[None]
            # The hint replaces the mask when the weights themselves are not wanted.
            if is_causal and padding is None and not need_weights and not is_fused:
                mask = torch.ones(q.size(2), k.size(2), dtype=torch.bool).triu(1)
            offsets = _score_offsets(padding, mask, (*q.shape[:3], k.size(2)), q.dtype)
            dropout = self.dropout if self.training else 0.0
            weights = attention_weights(q, k, offsets, None, dropout, spares_empty_rows=not (need_weights or is_fused))
            output = self._merged(weights @ v, query.dim(), is_fused)
            if not need_weights:
                return output, None
            weights = weights.mean(1) if average_attn_weights else label(weights, "ViewBackward0")
            return output, weights if query.dim() == 3 else weights.squeeze(0)

        return as_one_step("multi_head_attention", attend, query, key, value, key_padding_mask, attn_mask)

    def _is_fused(self, query: Tensor, key: Tensor, value: Tensor, *masks: Tensor | None) -> bool:
        """Whether PyTorch takes its one kernel for inference, whose result is contiguous."""
        is_plain = query is key is value and query.dim() == 3 and self.batch_first and self.num_heads % 2 == 0
        if self.training or not is_plain or self.in_proj_bias is None or not self._qkv_same_embed_dim:
            return False
        if any([mask is not None and mask.is_floating_point() for mask in masks]):
            return False
        return not (torch.is_grad_enabled() and any([t.requires_grad for t in (query, *self.parameters())]))

    def _heads(self, *inputs: Tensor) -> list[Tensor]:
        if inputs[0].dim() == 2:
            inputs = [each.unsqueeze(1) for each in inputs]
        elif self.batch_first:
            inputs = [each.transpose(0, 1) for each in inputs]
        query, key, value = inputs
        if query.size(2) != self.embed_dim:
            raise AssertionError(f"was expecting embedding dimension of {self.embed_dim}, but got {query.size(2)}")
        weights = (self.q_proj_weight, self.k_proj_weight, self.v_proj_weight)
        if self._qkv_same_embed_dim:
            weights = self.in_proj_weight.chunk(3)
            if key.shape != value.shape:
                raise AssertionError(f"key shape {key.shape} does not match value shape {value.shape}")
        elif key.shape[:2] != value.shape[:2]:
            raise AssertionError(
                f"key's sequence and batch dims {key.shape[:2]} do not match value's {value.shape[:2]}"
            )
        biases = [None] * 3 if self.in_proj_bias is None else self.in_proj_bias.chunk(3)
        batch, heads = query.size(1), self.num_heads
        projected = [F.linear(*parts) for parts in zip(inputs, weights, biases)]
        split = [each.view(len(each), batch * heads, self.head_dim) for each in projected]
        return [each.unflatten(1, (batch, heads)).permute(1, 2, 0, 3) for each in split]

    def _merged(self, heads: Tensor, rank: int, is_fused: bool) -> Tensor:
        batch, _, targets, _ = heads.shape
        rows = heads.permute(2, 0, 1, 3).reshape(targets * batch, self.embed_dim)
        output = F.linear(rows, self.out_proj.weight, self.out_proj.bias).view(targets, batch, self.embed_dim)
        if rank == 2:
            return output.squeeze(1)
        output = output.transpose(0, 1) if self.batch_first else output
        return output.clone(memory_format=torch.contiguous_format) if is_fused else output
