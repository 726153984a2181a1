from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import as_steps, new_parameter, per_axis


class _Scaled(Module):
    """A normalization that a learnt weight and bias may follow."""

    def _add_parameters(self, sizes, device, dtype, **wanted):
        for name, is_wanted in wanted.items():
            self.register_parameter(name, new_parameter(sizes, device, dtype) if is_wanted else None)
        self.reset_parameters()

    def reset_parameters(self):
        for name, start in (("weight", 1), ("bias", 0)):
            if self._parameters.get(name) is not None:
                self._parameters[name].data.fill_(start)


class LayerNorm(_Scaled):
    def __init__(self, normalized_shape, eps=1e-05, elementwise_affine=True, bias=True, device=None, dtype=None):
        super().__init__()
        sizes = per_axis(normalized_shape, 1)
        vars(self).update(normalized_shape=sizes, eps=eps, elementwise_affine=elementwise_affine)
        self._add_parameters(sizes, device, dtype, weight=elementwise_affine, bias=elementwise_affine and bias)

    def forward(self, input):
        return as_steps(F.layer_norm, input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self):
        affine = f"elementwise_affine={self.elementwise_affine}, bias={self.bias is not None}"
        return f"{self.normalized_shape}, eps={self.eps}, {affine}"


class RMSNorm(_Scaled):
    def __init__(self, normalized_shape, eps=None, elementwise_affine=True, device=None, dtype=None):
        super().__init__()
        sizes = per_axis(normalized_shape, 1)
        vars(self).update(normalized_shape=sizes, eps=eps, elementwise_affine=elementwise_affine)
        self._add_parameters(sizes, device, dtype, weight=elementwise_affine)

    def forward(self, x):
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)

    def extra_repr(self):
        return f"{self.normalized_shape}, eps={self.eps}, elementwise_affine={self.elementwise_affine}"


class GroupNorm(_Scaled):
    def __init__(self, num_groups, num_channels, eps=1e-05, affine=True, device=None, dtype=None, *, bias=True):
        super().__init__()
        if num_channels % num_groups:
            raise ValueError(f"num_channels ({num_channels}) must be divisible by num_groups ({num_groups})")
        vars(self).update(num_groups=num_groups, num_channels=num_channels, eps=eps, affine=affine)
        self._add_parameters(num_channels, device, dtype, weight=affine, bias=affine and bias)

    def forward(self, input):
        return as_steps(F.group_norm, input, self.num_groups, self.weight, self.bias, self.eps)

    def extra_repr(self):
        affine = f"affine={self.affine}, bias={self.bias is not None}"
        return f"{self.num_groups}, {self.num_channels}, eps={self.eps}, {affine}"
