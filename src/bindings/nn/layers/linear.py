from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import as_steps, draw_uniformly, new_parameter


class Identity(Module):
    def __init__(self, *args, **kwargs):
        super().__init__()

    def forward(self, input):
        return input


class Linear(Module):
    def __init__(self, in_features, out_features, bias=True, device=None, dtype=None):
        super().__init__()
        vars(self).update(in_features=in_features, out_features=out_features)
        self.weight = new_parameter((out_features, in_features), device, dtype)
        self.register_parameter("bias", new_parameter(out_features, device, dtype) if bias else None)
        self.reset_parameters()

    def reset_parameters(self):
        draw_uniformly([self.weight, self.bias], self.weight.size(1))

    def forward(self, input):
        return as_steps(F.linear, input, self.weight, self.bias)

    def extra_repr(self):
        return f"in_features={self.in_features}, out_features={self.out_features}, bias={self.bias is not None}"


class NonDynamicallyQuantizableLinear(Linear):
    """The name under which MultiheadAttention prints its last layer."""
