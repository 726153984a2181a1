from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import as_steps, for_each_rank, per_axis, shows


class _PadNd(Module):
    _mode = "constant"
    value = 0.0

    def __init__(self, padding):
        super().__init__()
        self.padding = per_axis(padding, 2 * self._rank)

    def forward(self, input):
        return as_steps(F.pad, input, self.padding, self._mode, self.value)

    def extra_repr(self):
        return str(self.padding)


class _ConstantPadNd(_PadNd):
    def __init__(self, padding, value):
        super().__init__(padding)
        self.value = value

    extra_repr = shows("padding value")


ConstantPad1d, ConstantPad2d, ConstantPad3d = for_each_rank("ConstantPad", _ConstantPadNd)
ZeroPad1d, ZeroPad2d, ZeroPad3d = for_each_rank("ZeroPad", _PadNd)
ReflectionPad1d, ReflectionPad2d, ReflectionPad3d = for_each_rank("ReflectionPad", _PadNd, _mode="reflect")
ReplicationPad1d, ReplicationPad2d, ReplicationPad3d = for_each_rank("ReplicationPad", _PadNd, _mode="replicate")
CircularPad1d, CircularPad2d, CircularPad3d = for_each_rank("CircularPad", _PadNd, _mode="circular")
