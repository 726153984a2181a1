from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import as_steps, new_parameter, shows


class _Activation(Module):
    """Calls `F.<_function>` with the attributes that `_settings` names, and prints those."""

    _settings = ""

    def _start(self, *values):
        Module.__init__(self)
        vars(self).update(zip(self._settings.split(), values))

    def forward(self, input):
        settings = {name: getattr(self, name) for name in self._settings.split()}
        return as_steps(getattr(F, self._function), input, **settings)

    def extra_repr(self):
        shown = [name for name in self._settings.split() if name != "inplace"]
        texts = [f"{name}={getattr(self, name)!r}" for name in shown]
        return ", ".join(texts + ["inplace=True"] if vars(self).get("inplace") else texts)


class _InPlaceActivation(_Activation):
    _settings = "inplace"

    def __init__(self, inplace=False):
        self._start(inplace)


class _Softmax(_Activation):
    _settings = "dim"

    def __init__(self, dim=None):
        self._start(dim)


class Sigmoid(_Activation):
    _function = "sigmoid"


class LogSigmoid(_Activation):
    _function = "logsigmoid"


class Tanh(_Activation):
    _function = "tanh"


class Softsign(_Activation):
    _function = "softsign"


class ReLU(_InPlaceActivation):
    _function = "relu"


class ReLU6(_InPlaceActivation):
    _function = "relu6"


class SELU(_InPlaceActivation):
    _function = "selu"


class SiLU(_InPlaceActivation):
    _function = "silu"


class Mish(_InPlaceActivation):
    _function = "mish"


class Hardswish(_InPlaceActivation):
    _function = "hardswish"
    extra_repr = shows("")


class Hardsigmoid(_InPlaceActivation):
    _function = "hardsigmoid"
    extra_repr = shows("")


class Softmax(_Softmax):
    _function = "softmax"


class LogSoftmax(_Softmax):
    _function = "log_softmax"


class LeakyReLU(_Activation):
    _function, _settings = "leaky_relu", "negative_slope inplace"

    def __init__(self, negative_slope=0.01, inplace=False):
        self._start(negative_slope, inplace)


class ELU(_Activation):
    _function, _settings = "elu", "alpha inplace"

    def __init__(self, alpha=1.0, inplace=False):
        self._start(alpha, inplace)


class Hardtanh(_Activation):
    _function, _settings = "hardtanh", "min_val max_val inplace"

    def __init__(self, min_val=-1.0, max_val=1.0, inplace=False):
        if max_val <= min_val:
            raise AssertionError(f"max_val ({max_val}) must be greater than min_val ({min_val})")
        self._start(min_val, max_val, inplace)


class GELU(_Activation):
    _function, _settings = "gelu", "approximate"

    def __init__(self, approximate="none"):
        self._start(approximate)


class Softplus(_Activation):
    _function, _settings = "softplus", "beta threshold"

    def __init__(self, beta=1.0, threshold=20.0):
        self._start(beta, threshold)


class GLU(_Activation):
    _function, _settings = "glu", "dim"

    def __init__(self, dim=-1):
        self._start(dim)


class PReLU(Module):
    def __init__(self, num_parameters=1, init=0.25, device=None, dtype=None):
        super().__init__()
        vars(self).update(num_parameters=num_parameters, init=init)
        self.weight = new_parameter(num_parameters, device, dtype)
        self.reset_parameters()

    def reset_parameters(self):
        self.weight.data.fill_(self.init)

    def forward(self, input):
        return F.prelu(input, self.weight)

    extra_repr = shows("num_parameters")
