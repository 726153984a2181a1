from torch.nn import Module
from torch.nn import functional as F


class Upsample(Module):
    def __init__(self, size=None, scale_factor=None, mode="nearest", align_corners=None, recompute_scale_factor=None):
        super().__init__()
        if scale_factor:
            scale_factor = tuple(map(float, scale_factor)) if isinstance(scale_factor, tuple) else float(scale_factor)
        vars(self).update(size=size, scale_factor=scale_factor or None, mode=mode, align_corners=align_corners)
        self.recompute_scale_factor = recompute_scale_factor

    def forward(self, input):
        return F.interpolate(
            input, self.size, self.scale_factor, self.mode, self.align_corners, self.recompute_scale_factor
        )

    def extra_repr(self):
        amount = "size" if self.scale_factor is None else "scale_factor"
        return f"{amount}={getattr(self, amount)!r}, mode={self.mode!r}"
