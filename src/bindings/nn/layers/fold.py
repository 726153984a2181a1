from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import as_steps, shows


class Unfold(Module):
    def __init__(self, kernel_size, dilation=1, padding=0, stride=1):
        super().__init__()
        vars(self).update(kernel_size=kernel_size, dilation=dilation, padding=padding, stride=stride)

    def forward(self, input):
        return as_steps(F.unfold, input, self.kernel_size, self.dilation, self.padding, self.stride)

    extra_repr = shows("kernel_size dilation padding stride")


class Fold(Module):
    def __init__(self, output_size, kernel_size, dilation=1, padding=0, stride=1):
        super().__init__()
        self.output_size = output_size
        vars(self).update(kernel_size=kernel_size, dilation=dilation, padding=padding, stride=stride)

    def forward(self, input):
        return as_steps(F.fold, input, self.output_size, self.kernel_size, self.dilation, self.padding, self.stride)

    extra_repr = shows("output_size kernel_size dilation padding stride")
