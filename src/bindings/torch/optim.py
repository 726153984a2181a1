"""The optimizers. A step makes the state that PyTorch would, and leaves the weights and that state without values."""

from __future__ import annotations as _annotations

import torch
from torch.autograd._native import lose_values as _lose_values
from torch.optim.optimizer import Optimizer

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


def _check_settings(settings: dict[str, Any], names: str) -> None:
    for name in names.split():
        value = settings[name]
        if name == "betas":
            for place in (0, 1):
                if not 0.0 <= value[place] < 1.0:
                    raise ValueError(f"Invalid beta parameter at index {place}: {value[place]}")
        elif not 0.0 <= value or (name == "rho" and value > 1.0):  # noqa: SIM300 (it shows in an error)
            what = {"lr": "learning rate", "eps": "epsilon value"}.get(name, name + " value")
            raise ValueError(f"Invalid {what}: {value}")


class _Stepping(Optimizer):
    """`_buffers` names the tensors that are kept for each parameter, and `_checked` the settings that have a range."""

    _buffers = ""
    _checked = ""
    _counts_steps = True

    def _start(self, params: Iterable[Any], **settings: Any) -> None:
        if isinstance(settings["lr"], torch.Tensor) or settings["differentiable"]:
            __unsupported__("an optimizer that is differentiable, or whose learning rate is a tensor")
        self._check(settings)
        Optimizer.__init__(self, params, settings)
        if settings.get("fused") and settings["foreach"]:
            raise RuntimeError("`fused` and `foreach` cannot be `True` together.")

    def _check(self, settings: dict[str, Any]) -> None:
        _check_settings(settings, self._checked)

    def _buffer_names(self, group: dict[str, Any]) -> list[str]:
        return self._buffers.split()

    def _new_state(self, parameter: Tensor, group: dict[str, Any]) -> dict[str, Tensor]:
        state = {}
        if self._counts_steps:
            device = parameter.device if group.get("fused") or group.get("capturable") else "cpu"
            is_wide = torch.get_default_dtype() == torch.float64 and not group.get("fused")
            state["step"] = torch.zeros((), dtype=torch.float64 if is_wide else torch.float32, device=device)
        return state

    def _writes(self, group: dict[str, Any]) -> int:
        """How often a step writes to a parameter, which shows in the error of a backward pass that comes too late."""
        return 2 if group.get("decoupled_weight_decay") and group["weight_decay"] else 1

    def _update(self, parameter: Tensor, group: dict[str, Any]) -> None:
        names = self._buffer_names(group)
        state = self.state[parameter] if names else {}
        if names and not state:
            state.update(self._new_state(parameter, group))
            state.update({name: torch.empty_like(parameter) for name in names})
        if self._counts_steps:
            state["step"] += 1
        for name in names:
            held = state.get(name)
            if held is None or held.shape != parameter.shape or held.device != parameter.device:
                __unsupported__("a step whose state '{}' does not have the shape and device of its parameter", name)
            _lose_values(held, False, 1)
        _lose_values(parameter, True, 0 if group.get("fused") else self._writes(group))

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = None
        if closure is not None:
            with torch.enable_grad():
                loss = closure()
        for group in self.param_groups:
            if group.get("capturable") and not all([each.is_cuda for each in group["params"]]):
                __unsupported__("a capturable optimizer on the CPU")
            for parameter in group["params"]:
                if parameter.grad is not None:
                    self._update(parameter, group)
        return loss


class SGD(_Stepping):
    _counts_steps = False

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        self._start(
            params,
            lr=lr,
            momentum=momentum,
            dampening=dampening,
            weight_decay=weight_decay,
            nesterov=nesterov,
            maximize=maximize,
            foreach=foreach,
            differentiable=differentiable,
            fused=fused,
        )

    def _check(self, settings: dict[str, Any]) -> None:
        for name in ("lr", "momentum", "weight_decay"):
            if settings[name] < 0.0:
                _check_settings(settings, name)
        if settings["nesterov"] and (settings["momentum"] <= 0 or settings["dampening"] != 0):
            raise ValueError("Nesterov momentum requires a momentum and zero dampening")

    def _buffer_names(self, group: dict[str, Any]) -> list[str]:
        return ["momentum_buffer"] if group["momentum"] else []


class Adam(_Stepping):
    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        self._start(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=decoupled_weight_decay,
        )

    def _check(self, settings: dict[str, Any]) -> None:
        _check_settings(settings, "lr eps betas weight_decay")
        betas = settings["betas"] = settings["betas"][0], settings["betas"][1]
        if any([isinstance(each, torch.Tensor) for each in betas]):
            __unsupported__("betas that are tensors")
        if not all([isinstance(each, float) for each in betas]):
            raise ValueError("betas must be either both floats or both Tensors")

    def _buffer_names(self, group: dict[str, Any]) -> list[str]:
        return ["exp_avg", "exp_avg_sq"] + ["max_exp_avg_sq"] * bool(group["amsgrad"])


class AdamW(Adam):
    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        self._start(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=True,
        )


class RMSprop(_Stepping):
    _checked = "lr eps momentum weight_decay alpha"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._start(
            params,
            lr=lr,
            momentum=momentum,
            alpha=alpha,
            eps=eps,
            centered=centered,
            weight_decay=weight_decay,
            capturable=capturable,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
        )

    def _buffer_names(self, group: dict[str, Any]) -> list[str]:
        return ["square_avg"] + ["momentum_buffer"] * (group["momentum"] > 0) + ["grad_avg"] * bool(group["centered"])


class Adagrad(_Stepping):
    _buffers = "sum"
    _checked = "lr lr_decay weight_decay initial_accumulator_value eps"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        self._start(
            params,
            lr=lr,
            lr_decay=lr_decay,
            eps=eps,
            weight_decay=weight_decay,
            initial_accumulator_value=initial_accumulator_value,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            fused=fused,
        )
        for group in self.param_groups:
            for each in group["params"]:
                self.state[each].update(
                    self._new_state(each, group), sum=torch.full_like(each, initial_accumulator_value)
                )


class Adadelta(_Stepping):
    _buffers = "square_avg acc_delta"
    _checked = "lr rho eps weight_decay"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._start(
            params,
            lr=lr,
            rho=rho,
            eps=eps,
            weight_decay=weight_decay,
            maximize=maximize,
            capturable=capturable,
            foreach=foreach,
            differentiable=differentiable,
        )


class ASGD(_Stepping):
    _buffers = "ax"
    _checked = "lr weight_decay"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        rates = dict(lr=lr, lambd=lambd, alpha=alpha, t0=t0, weight_decay=weight_decay)
        self._start(
            params, **rates, foreach=foreach, maximize=maximize, differentiable=differentiable, capturable=capturable
        )

    def _new_state(self, parameter: Tensor, group: dict[str, Any]) -> dict[str, Tensor]:
        step = super()._new_state(parameter, group)["step"].to(parameter.device)
        return {"step": step, **{name: _lose_values(step.clone(), True, 0) for name in ("eta", "mu")}}

    def _writes(self, group: dict[str, Any]) -> int:
        return 2


class Adamax(_Stepping):
    _buffers = "exp_avg exp_inf"
    _checked = "lr eps betas weight_decay"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        self._start(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            capturable=capturable,
        )


class RAdam(_Stepping):
    _buffers = "exp_avg exp_avg_sq"
    _checked = "lr eps betas weight_decay"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._start(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            decoupled_weight_decay=decoupled_weight_decay,
            differentiable=differentiable,
        )


class NAdam(_Stepping):
    _buffers = "exp_avg exp_avg_sq"
    _checked = "lr eps betas weight_decay momentum_decay"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._start(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            momentum_decay=momentum_decay,
            decoupled_weight_decay=decoupled_weight_decay,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
        )

    def _new_state(self, parameter: Tensor, group: dict[str, Any]) -> dict[str, Tensor]:
        state = super()._new_state(parameter, group)
        return {**state, "mu_product": _lose_values(torch.ones_like(state["step"]), True, 0)}

    def _writes(self, group: dict[str, Any]) -> int:
        return super()._writes(group) + 1


class Rprop(_Stepping):
    _buffers = "prev step_size"
    _checked = "lr"

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-2,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0.0 < etas[0] < 1.0 < etas[1]:
            raise ValueError(f"Invalid eta values: {etas[0]}, {etas[1]}")
        self._start(
            params,
            lr=lr,
            etas=etas,
            step_sizes=step_sizes,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            capturable=capturable,
        )


class LBFGS(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
        *,
        maximize: bool = False,
    ) -> None:
        settings = {
            "lr": lr,
            "max_iter": max_iter,
            "max_eval": max_iter * 5 // 4 if max_eval is None else max_eval,
            "tolerance_grad": tolerance_grad,
            "tolerance_change": tolerance_change,
            "history_size": history_size,
            "line_search_fn": line_search_fn,
            "maximize": maximize,
        }
        _check_settings(settings, "lr")
        super().__init__(params, settings)
        if len(self.param_groups) != 1:
            raise ValueError("LBFGS doesn't support per-parameter options (parameter groups)")

    def step(self, closure: Callable[[], Any]) -> Any:
        __unsupported__("a step of LBFGS, which calls its closure as often as the gradients' values require,")
