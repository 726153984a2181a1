from __future__ import annotations as _annotations

from torch.nn import Module
from torch.nn import functional as F
from torch.nn._support import as_steps, new_parameter, shows

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    import torch
    from torch import Tensor

    from bindings.hints import Device


class _Activation(Module):
    """Calls `F.<_function>` with the attributes that `_settings` names, and prints those."""

    _settings = ""

    def _start(self, *values: object) -> None:
        Module.__init__(self)
        vars(self).update(zip(self._settings.split(), values))

    def forward(self, input: Tensor) -> Tensor:
        settings = {name: getattr(self, name) for name in self._settings.split()}
        return as_steps(getattr(F, self._function), input, **settings)

    def extra_repr(self) -> str:
        shown = [name for name in self._settings.split() if name != "inplace"]
        texts = [f"{name}={getattr(self, name)!r}" for name in shown]
        return ", ".join(texts + ["inplace=True"] if vars(self).get("inplace") else texts)


class _InPlaceActivation(_Activation):
    _settings = "inplace"

    def __init__(self, inplace: bool = False) -> None:
        self._start(inplace)


class _Softmax(_Activation):
    _settings = "dim"

    def __init__(self, dim: int | None = None) -> None:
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


class Softmin(_Softmax):
    _function = "softmin"


class Tanhshrink(_Activation):
    _function = "tanhshrink"


class Hardshrink(_Activation):
    _function, _settings = "hardshrink", "lambd"

    def __init__(self, lambd: float = 0.5) -> None:
        self._start(lambd)

    def extra_repr(self) -> str:
        return str(self.lambd)


class Threshold(_Activation):
    _function, _settings = "threshold", "threshold value inplace"

    def __init__(self, threshold: float, value: float, inplace: bool = False) -> None:
        self._start(threshold, value, inplace)


class CELU(_Activation):
    _function, _settings = "celu", "alpha inplace"

    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        self._start(alpha, inplace)


class LeakyReLU(_Activation):
    _function, _settings = "leaky_relu", "negative_slope inplace"

    def __init__(self, negative_slope: float = 0.01, inplace: bool = False) -> None:
        self._start(negative_slope, inplace)


class ELU(_Activation):
    _function, _settings = "elu", "alpha inplace"

    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        self._start(alpha, inplace)


class Hardtanh(_Activation):
    _function, _settings = "hardtanh", "min_val max_val inplace"

    def __init__(self, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> None:
        if max_val <= min_val:
            raise AssertionError(f"max_val ({max_val}) must be greater than min_val ({min_val})")
        self._start(min_val, max_val, inplace)


class ReLU6(Hardtanh):
    def __init__(self, inplace: bool = False) -> None:
        super().__init__(0.0, 6.0, inplace)

    def extra_repr(self) -> str:
        return "inplace=True" if self.inplace else ""


class GELU(_Activation):
    _function, _settings = "gelu", "approximate"

    def __init__(self, approximate: str = "none") -> None:
        self._start(approximate)


class Softplus(_Activation):
    _function, _settings = "softplus", "beta threshold"

    def __init__(self, beta: float = 1.0, threshold: float = 20.0) -> None:
        self._start(beta, threshold)


class GLU(_Activation):
    _function, _settings = "glu", "dim"

    def __init__(self, dim: int = -1) -> None:
        self._start(dim)


class PReLU(Module):
    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        device: Device | None = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        vars(self).update(num_parameters=num_parameters, init=init)
        self.weight = new_parameter(num_parameters, device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        self.weight.detach().fill_(self.init)

    def forward(self, input: Tensor) -> Tensor:
        return F.prelu(input, self.weight)

    extra_repr = shows("num_parameters")


class Softshrink(_Activation):
    _function, _settings = "softshrink", "lambd"

    def __init__(self, lambd: float = 0.5) -> None:
        self._start(lambd)

    def extra_repr(self) -> str:
        return str(self.lambd)


class Softmax2d(Module):
    def forward(self, input: Tensor) -> Tensor:
        if input.dim() not in (3, 4):
            raise ValueError(f"Softmax2d: expected input to be 3D or 4D, got {input.dim()}D instead")
        return as_steps(F.softmax, input, -3)
