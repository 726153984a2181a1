from __future__ import annotations as _annotations

from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import (
    as_steps,
    changed_settings,
    draw_uniformly,
    for_each_rank,
    new_parameter,
    per_axis,
)

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence

    import torch
    from torch import Tensor

    from bindings.hints import Device, Sizes, __unsupported__


class _ConvNd(Module):
    """`_rank` is the number of axes that the kernel slides along."""

    def _start(
        self, in_channels: int, out_channels: int, groups: int, padding_mode: str, **window: Sizes | str
    ) -> None:
        Module.__init__(self)
        sizes = {
            name: value if isinstance(value, str) else per_axis(value, self._rank) for name, value in window.items()
        }
        extra = sizes.pop("output_padding")
        vars(self).update(in_channels=in_channels, out_channels=out_channels, **sizes, transposed=self.transposed)
        vars(self).update(output_padding=extra, groups=groups, padding_mode=padding_mode)
        self._reversed_padding_repeated_twice = self._border()
        if groups <= 0:
            raise ValueError("groups must be a positive integer")
        for name in ("in_channels", "out_channels"):
            if getattr(self, name) % groups:
                raise ValueError(f"{name} must be divisible by groups")

    def _border(self) -> list[int]:
        """The padding as F.pad takes it. An odd total leaves the larger half at the end."""
        if isinstance(self.padding, str):
            reaches = [(size - 1) * gap for size, gap in zip(self.kernel_size, self.dilation)]
            totals = reaches if self.padding == "same" else [0] * self._rank
        else:
            totals = [2 * amount for amount in self.padding]
        return [half for total in totals[::-1] for half in (total // 2, (total + 1) // 2)]

    def _add_parameters(
        self, rows: int, columns: int, bias: bool, device: Device | None, dtype: torch.dtype | None
    ) -> None:
        self.weight = new_parameter((rows, columns // self.groups, *self.kernel_size), device, dtype)
        self.register_parameter("bias", new_parameter(self.out_channels, device, dtype) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        # The draws go in reading order, whatever the weight's memory format.
        drawn = self.weight.new_empty(self.weight.shape)
        draw_uniformly([drawn, self.bias], drawn.shape[1:].numel())
        self.weight.detach().copy_(drawn)

    def extra_repr(self) -> str:
        zeros = (0,) * self._rank
        text = f"{self.in_channels}, {self.out_channels}, kernel_size={self.kernel_size}, stride={self.stride}"
        text += changed_settings(self, padding=zeros, dilation=(1,) * self._rank, output_padding=zeros, groups=1)
        return text + (", bias=False" if self.bias is None else "") + changed_settings(self, padding_mode="zeros")


class _Convolution(_ConvNd):
    transposed = False

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Device | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        window = dict(kernel_size=kernel_size, stride=stride, padding=padding, dilation=dilation, output_padding=0)
        self._start(in_channels, out_channels, groups, padding_mode, **window)
        if isinstance(padding, str) and padding not in ("same", "valid"):
            raise ValueError(f"Invalid padding string {padding!r}, should be one of {{'valid', 'same'}}")
        if padding == "same" and set(self.stride) != {1}:
            raise ValueError("padding='same' is not supported for strided convolutions")
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            modes = "{'zeros', 'reflect', 'replicate', 'circular'}"
            raise ValueError(f"padding_mode must be one of {modes}, but got padding_mode='{padding_mode}'")
        self._add_parameters(out_channels, in_channels, bias, device, dtype)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        name = f"conv{self._rank}d"

        def convolve(input: Tensor, padding: Sizes | str) -> Tensor:
            return as_steps(getattr(F, name), input, weight, bias, self.stride, padding, self.dilation, self.groups)

        if self.padding_mode == "zeros":
            return convolve(input, self.padding)
        return convolve(as_steps(F.pad, input, self._reversed_padding_repeated_twice, self.padding_mode), 0)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    __uncalled__ = "_output_padding"
    transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Sizes = 1,
        padding_mode: str = "zeros",
        device: Device | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        if padding_mode != "zeros":
            raise ValueError(f'Only "zeros" padding mode is supported for {type(self).__name__}')
        window = dict(kernel_size=kernel_size, stride=stride, padding=padding, dilation=dilation)
        self._start(in_channels, out_channels, groups, padding_mode, output_padding=output_padding, **window)
        self._add_parameters(in_channels, out_channels, bias, device, dtype)

    def _padding_for(self, input: Tensor, output_size: Sequence[int]) -> list[int]:
        """The output padding that gives this size."""
        given, wanted = input.shape[-self._rank :], output_size[-self._rank :]
        if len(output_size) not in (self._rank, input.dim()):
            __unsupported__("an output_size of {} numbers", len(output_size))
        axes = zip(given, self.stride, self.padding, self.dilation, self.kernel_size)
        least = [(size - 1) * step - 2 * cut + gap * (kernel - 1) + 1 for size, step, cut, gap, kernel in axes]
        most = [size + step - 1 for size, step in zip(least, self.stride)]
        if not all([low <= size <= high for low, size, high in zip(least, wanted, most)]):
            raise ValueError(
                f"requested an output size of {wanted}, but valid sizes range from {least} to {most} "
                f"(for an input of {given})"
            )
        return [size - low for size, low in zip(wanted, least)]

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        extra = self.output_padding if output_size is None else self._padding_for(input, output_size)
        convolve = getattr(F, f"conv_transpose{self._rank}d")
        return as_steps(
            convolve, input, self.weight, self.bias, self.stride, self.padding, extra, self.groups, self.dilation
        )


Conv1d, Conv2d, Conv3d = for_each_rank("Conv", _Convolution)
ConvTranspose1d, ConvTranspose2d, ConvTranspose3d = for_each_rank("ConvTranspose", _ConvTransposeNd)
