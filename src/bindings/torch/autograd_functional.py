"""torch.autograd.functional and gradcheck. The function runs, and its derivatives have their shapes."""

from __future__ import annotations as _annotations

import torch as _torch
from torch.autograd._native import cpu_draw_count as _cpu_draw_count
from torch.autograd._native import lose_values as _lose_values
from torch.autograd._native import printed_count as _printed_count

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


def _each(tensors: Any, make: Callable[[Tensor], Any]) -> Any:
    return tuple([make(each) for each in tensors]) if isinstance(tensors, tuple) else make(tensors)


def _outputs(name: str, func: Callable[..., Any], inputs: Any, options: dict[str, Any]) -> Any:
    def check(tensor: Tensor) -> Tensor:
        if not isinstance(tensor, _torch.Tensor) or not tensor.is_floating_point() or any(options.values()):
            __unsupported__("{} with these arguments", name)
        return tensor

    tracked = _each(inputs, lambda each: check(each).detach().requires_grad_())
    with _torch.enable_grad():
        return _each(func(*tracked) if isinstance(tracked, tuple) else func(tracked), check)


def _derivative(of: Tensor, by: Tensor) -> Tensor:
    return _lose_values(by.new_empty((*of.shape, *by.shape)), False, 0)


def jacobian(func: Callable[..., Any], inputs: Any, **options: Any) -> Any:
    outputs = _outputs("jacobian", func, inputs, options)
    return _each(outputs, lambda output: _each(inputs, lambda input: _derivative(output, input)))


def hessian(func: Callable[..., Any], inputs: Any, **options: Any) -> Any:
    output = _outputs("hessian", func, inputs, options)
    if isinstance(output, tuple) or output.numel() != 1:
        __unsupported__("{} with these arguments", "hessian")
    return _each(inputs, lambda first: _each(inputs, lambda second: _derivative(first, second)))


def gradcheck(func: Callable[..., Any], inputs: Any, **tolerances: Any) -> Any:
    """Whether it passes lies in the gradients' values."""
    inputs = inputs if isinstance(inputs, (tuple, list)) else (inputs,)
    tracked = [each for each in inputs if isinstance(each, _torch.Tensor) and each.requires_grad]
    before = _cpu_draw_count(), _printed_count()
    output = func(*inputs)
    is_usual = isinstance(output, _torch.Tensor) and output.requires_grad
    # In single precision the usual step is lost in rounding, and PyTorch raises.
    is_precise = tolerances.get("eps", 0) >= 1e-4 or all([each.dtype == _torch.float64 for each in tracked])
    if is_usual and tracked and is_precise:
        _torch.autograd.grad(output, tracked, _torch.ones_like(output), allow_unused=True)
        # PyTorch calls it twice for each element, which would show.
        if before == (_cpu_draw_count(), _printed_count()):
            return _lose_values(_torch.tensor(True, device="cpu"), False, 0).item()
    return __unsupported__("{} with these arguments", "gradcheck")
