from __future__ import annotations as _annotations

from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import as_steps, shows

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from torch import Tensor

    from bindings.hints import Sizes


class Unfold(Module):
    def __init__(self, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1) -> None:
        super().__init__()
        vars(self).update(kernel_size=kernel_size, dilation=dilation, padding=padding, stride=stride)

    def forward(self, input: Tensor) -> Tensor:
        return as_steps(F.unfold, input, self.kernel_size, self.dilation, self.padding, self.stride)

    extra_repr = shows("kernel_size dilation padding stride")


class Fold(Module):
    def __init__(
        self, output_size: Sizes, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
    ) -> None:
        super().__init__()
        self.output_size = output_size
        vars(self).update(kernel_size=kernel_size, dilation=dilation, padding=padding, stride=stride)

    def forward(self, input: Tensor) -> Tensor:
        return as_steps(F.fold, input, self.output_size, self.kernel_size, self.dilation, self.padding, self.stride)

    extra_repr = shows("output_size kernel_size dilation padding stride")
