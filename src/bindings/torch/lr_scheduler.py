"""Learning rates depend on no gradient, so these give PyTorch's numbers, rounding included."""

from __future__ import annotations as _annotations

import math
from bisect import bisect_right as _bisect_right
from collections import Counter as _Counter

import torch
from torch.optim.optimizer import Optimizer

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from bindings.hints import __unsupported__


def _check_optimizer(optimizer: object) -> None:
    if not isinstance(optimizer, Optimizer):
        raise TypeError(f"{type(optimizer).__name__} is not an Optimizer")


def _per_group(optimizer: Optimizer, value: Any, refusal: str) -> list[Any]:
    """`refusal` has a place for the number of groups, and then for the number of values."""
    count = len(optimizer.param_groups)
    if not isinstance(value, (list, tuple)):
        return [value] * count
    if len(value) != count:
        raise ValueError(refusal.format(count, len(value)))
    return list(value)


class LRScheduler:
    _get_lr_called_within_step = False
    _is_initial = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        _check_optimizer(optimizer)
        self.optimizer = optimizer
        for group in optimizer.param_groups:
            if last_epoch != -1 and "initial_lr" not in group:
                __unsupported__("resuming a scheduler whose optimizer has no 'initial_lr', which PyTorch refuses too,")
            group.setdefault("initial_lr", group["lr"])
        self.base_lrs = [group["initial_lr"] for group in optimizer.param_groups]
        self.last_epoch = last_epoch
        self._initial_step()

    def _initial_step(self) -> None:
        self._step_count, self._is_initial = 0, True
        self.step()
        self._is_initial = False

    def _rates(self, factor: float | None = None) -> list[float]:
        return [group["lr"] if factor is None else group["lr"] * factor for group in self.optimizer.param_groups]

    def _set_rates(self, rates: Iterable[float]) -> None:
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate
        self._get_lr_called_within_step = False
        self._last_lr = self._rates()

    def _update_lr(self, epoch: int | None = None) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self._set_rates((self.get_lr if epoch is None else getattr(self, "_get_closed_form_lr", self.get_lr))())

    def step(self, epoch: int | None = None) -> None:
        self._step_count += 1
        self._update_lr(epoch)

    def get_lr(self) -> list[float]:
        raise NotImplementedError

    def get_last_lr(self) -> list[float]:
        return self._last_lr

    def state_dict(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in ("optimizer", "_most_bad_epochs")}
        if "lr_lambdas" in state:
            rules = state.pop("lr_lambdas")
            state["lr_lambdas"] = [None if type(rule) is type(_per_group) else dict(vars(rule)) for rule in rules]
        if "_schedulers" in state:
            state["_schedulers"] = [each.state_dict() for each in state.pop("_schedulers")]
        return state

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        state = dict(state_dict)
        for rule, held in zip(getattr(self, "lr_lambdas", ()), state.pop("lr_lambdas", ())):
            vars(rule).update(held or {})
        for each, held in zip(getattr(self, "_schedulers", ()), state.pop("_schedulers", ())):
            each.load_state_dict(held)
        vars(self).update(state)


class _LRScheduler(LRScheduler): ...


class LambdaLR(LRScheduler):
    def __init__(self, optimizer: Optimizer, lr_lambda: Any, last_epoch: int = -1) -> None:
        self.lr_lambdas = _per_group(optimizer, lr_lambda, "Expected {} lr_lambdas, but got {}")
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        return [base * rule(self.last_epoch) for base, rule in zip(self.base_lrs, self.lr_lambdas)]


class MultiplicativeLR(LRScheduler):
    def __init__(self, optimizer: Optimizer, lr_lambda: Any, last_epoch: int = -1) -> None:
        self.lr_lambdas = _per_group(optimizer, lr_lambda, "Expected {} lr_lambdas, but got {}")
        for rule in self.lr_lambdas:
            if not callable(rule):
                raise TypeError(f"lr_lambda should be a function, but got {type(rule).__name__}")
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        pairs = zip(self._rates(), self.lr_lambdas)
        return [rate if self._is_initial else rate * rule(self.last_epoch) for rate, rule in pairs]


class _Scaling(LRScheduler):
    """`_factor` leads from the last rate to this one, or is None; `_total_factor` leads there from the first."""

    def get_lr(self) -> list[float]:
        return self._rates(self._factor(self.last_epoch))

    def _get_closed_form_lr(self) -> list[float]:
        return [base * self._total_factor(self.last_epoch) for base in self.base_lrs]


class StepLR(_Scaling):
    def __init__(self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1) -> None:
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        return self.gamma if epoch and epoch % self.step_size == 0 else None

    def _total_factor(self, epoch: int) -> float:
        return self.gamma ** (epoch // self.step_size)


class MultiStepLR(_Scaling):
    def __init__(
        self, optimizer: Optimizer, milestones: Iterable[int], gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.milestones, self.gamma = _Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        return self.gamma ** self.milestones[epoch] if epoch in self.milestones else None

    def _total_factor(self, epoch: int) -> float:
        return self.gamma ** sum([count for milestone, count in self.milestones.items() if milestone <= epoch])


class ExponentialLR(_Scaling):
    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        return None if self._is_initial else self.gamma

    def _total_factor(self, epoch: int) -> float:
        return self.gamma**epoch


class ConstantLR(_Scaling):
    def __init__(
        self, optimizer: Optimizer, factor: float = 1.0 / 3, total_iters: int = 5, last_epoch: int = -1
    ) -> None:
        if not 0 <= factor <= 1:
            raise ValueError("Constant multiplicative factor expected to be between 0 and 1.")
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        return self.factor if epoch == 0 else 1.0 / self.factor if epoch == self.total_iters else None

    def _total_factor(self, epoch: int) -> float:
        return self.factor + (1 - self.factor if epoch >= self.total_iters else 0)


class LinearLR(_Scaling):
    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1.0 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not 0 < start_factor <= 1:
            raise ValueError("Starting multiplicative factor expected to be greater than 0 and less or equal to 1.")
        if not 0 <= end_factor <= 1:
            raise ValueError("Ending multiplicative factor expected to be between 0 and 1.")
        self.start_factor, self.end_factor, self.total_iters = start_factor, end_factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch: int) -> float | None:
        if epoch == 0:
            return self.start_factor
        if self._is_initial or epoch > self.total_iters:
            return None
        rise = self.end_factor - self.start_factor
        return 1.0 + rise / (self.total_iters * self.start_factor + (epoch - 1) * rise)

    def _total_factor(self, epoch: int) -> float:
        rise = self.end_factor - self.start_factor
        return self.start_factor + rise * min(epoch, self.total_iters) / self.total_iters


class PolynomialLR(_Scaling):
    def __init__(self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1) -> None:
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _left(self, epoch: int) -> float:
        return 1.0 - min(epoch, self.total_iters) / self.total_iters

    def _factor(self, epoch: int) -> float | None:
        if self._is_initial or epoch > self.total_iters:
            return None
        return (self._left(epoch) / self._left(epoch - 1)) ** self.power

    def _total_factor(self, epoch: int) -> float:
        return self._left(epoch) ** self.power


class _Cosine(LRScheduler):
    def _on_curve(self, time: float, period: float) -> list[float]:
        height = 1 + math.cos(math.pi * time / period)
        return [self.eta_min + (base - self.eta_min) * height / 2 for base in self.base_lrs]


class CosineAnnealingLR(_Cosine):
    def __init__(self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1) -> None:
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        epoch, period, floor = self.last_epoch, self.T_max, self.eta_min
        if self._is_initial:
            return self._rates()
        if (epoch - 1) % (2 * period) == period:  # Just past the bottom, where no factor leads on.
            rise = 1 - math.cos(math.pi / period)
            return [rate + (base - floor) * rise / 2 for rate, base in zip(self._rates(), self.base_lrs)]
        now, before = [1 + math.cos(math.pi * time / period) for time in (epoch, epoch - 1)]
        return [now / before * (rate - floor) + floor for rate in self._rates()]

    def _get_closed_form_lr(self) -> list[float]:
        return self._on_curve(self.last_epoch, self.T_max)


class CosineAnnealingWarmRestarts(_Cosine):
    def __init__(
        self, optimizer: Optimizer, T_0: int, T_mult: int = 1, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        if T_0 <= 0 or not isinstance(T_0, int):
            raise ValueError(f"Expected positive integer T_0, but got {T_0}")
        if T_mult < 1 or not isinstance(T_mult, int):
            raise ValueError(f"Expected integer T_mult >= 1, but got {T_mult}")
        vars(self).update(T_0=T_0, T_i=T_0, T_mult=T_mult, eta_min=eta_min, T_cur=last_epoch)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        return self._on_curve(self.T_cur, self.T_i)

    def step(self, epoch: float | None = None) -> None:
        first, growth = self.T_0, self.T_mult
        if epoch is None:
            epoch, time, period = self.last_epoch + 1, self.T_cur + 1, self.T_i
            if time >= period:
                time, period = time % period, period * growth
        elif epoch < 0:
            raise ValueError(f"Expected non-negative epoch, but got {epoch}")
        elif epoch < first or growth == 1:
            time, period = epoch % first, first
        else:
            scale = growth ** int(math.log(epoch / first * (growth - 1) + 1, growth))
            time, period = epoch - first * (scale - 1) / (growth - 1), first * scale
        vars(self).update(T_cur=time, T_i=period, last_epoch=math.floor(epoch))
        self._set_rates(self.get_lr())


def _check_members(schedulers: Sequence[LRScheduler], optimizer: Optimizer | None) -> None:
    if not schedulers or any(
        [each.optimizer is not optimizer or type(each) is ReduceLROnPlateau for each in schedulers]
    ):
        __unsupported__("combining no schedulers, ones of other optimizers or ReduceLROnPlateau, as PyTorch refuses,")


class SequentialLR(LRScheduler):
    def __init__(
        self, optimizer: Optimizer, schedulers: list[LRScheduler], milestones: list[int], last_epoch: int = -1
    ) -> None:
        _check_members(schedulers, optimizer)
        if any([hasattr(each, "_schedulers") for each in schedulers]):
            __unsupported__("a SequentialLR of combined schedulers")
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(
                "Sequential Schedulers expects number of schedulers provided to be one more than the number of "
                f"milestone points, but got number of schedulers {len(schedulers)} and the number of milestones to be "
                f"equal to {len(milestones)}"
            )
        vars(self).update(
            _schedulers=schedulers, _milestones=milestones, last_epoch=last_epoch + 1, optimizer=optimizer
        )
        # Each of them took its first step when it was made.
        for group in optimizer.param_groups:
            group["lr"] = group["initial_lr"]
        for each in schedulers:
            each.last_epoch -= 1
        schedulers[_bisect_right(milestones, 0)]._initial_step()
        self._last_lr = self._rates()

    def step(self) -> None:
        self.last_epoch += 1
        current = self._schedulers[_bisect_right(self._milestones, self.last_epoch)]
        if self.last_epoch in self._milestones:
            current._update_lr(0)
        else:
            current.step()
        self._last_lr = self._rates()


class ChainedScheduler(LRScheduler):
    def __init__(self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None) -> None:
        self._schedulers = schedulers
        self.optimizer = optimizer or (schedulers[0].optimizer if schedulers else None)
        _check_members(schedulers, self.optimizer)
        self._last_lr = self._rates()

    def step(self) -> None:
        for each in self._schedulers:
            each.step()
        self._last_lr = self._rates()


class ReduceLROnPlateau(LRScheduler):
    _most_bad_epochs = math.inf  # A bound on `num_bad_epochs`, while that is unknown.

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: Any = 0,
        eps: float = 1e-8,
    ) -> None:
        if factor >= 1.0:
            raise ValueError("Factor should be < 1.0.")
        _check_optimizer(optimizer)
        floors = _per_group(optimizer, min_lr, "expected {} min_lrs, got {}")
        if mode not in ("min", "max"):
            raise ValueError(f"mode {mode} is unknown!")
        if threshold_mode not in ("rel", "abs"):
            raise ValueError(f"threshold mode {threshold_mode} is unknown!")
        worst, own = math.inf if mode == "min" else -math.inf, vars(self)
        own.update(
            factor=factor, optimizer=optimizer, default_min_lr=None if isinstance(min_lr, (list, tuple)) else min_lr
        )
        own.update(min_lrs=floors, patience=patience, cooldown=cooldown, eps=eps, last_epoch=0, _last_lr=self._rates())
        own.update(mode_worse=worst, mode=mode, threshold=threshold, threshold_mode=threshold_mode, best=worst)
        self.cooldown_counter = self.num_bad_epochs = 0

    @property
    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def _is_better(self, value: float, best: float) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        bar = best * (1.0 + margin) if self.threshold_mode == "rel" else best + margin
        return value < bar if self.mode == "min" else value > bar

    def _step_blindly(self, unknown: float) -> None:
        """The rates stay known for as long as even a run of bad epochs could not lower them."""
        if torch._is_known(self.num_bad_epochs):
            self._most_bad_epochs = self.num_bad_epochs
        self._most_bad_epochs += 1
        self.best, self.num_bad_epochs = unknown, int(unknown)
        if self._most_bad_epochs > self.patience:
            for group in self.optimizer.param_groups:
                group["lr"] = unknown
        self.cooldown_counter = int(unknown) if self.cooldown else 0
        self._last_lr = self._rates()

    def step(self, metrics: Any, epoch: int | None = None) -> None:
        value = float(metrics)
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if not (torch._is_known(value) and torch._is_known(self.best)):
            return self._step_blindly(value + self.best)
        self.num_bad_epochs += 1
        if self._is_better(value, self.best):
            self.best, self.num_bad_epochs = value, 0
        if self.in_cooldown:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown_counter - 1, 0
        if self.num_bad_epochs > self.patience:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
            floors = self.min_lrs + [self.default_min_lr] * len(self.optimizer.param_groups)
            for group, floor in zip(self.optimizer.param_groups, floors):
                lowered = max(group["lr"] * self.factor, floor)
                if group["lr"] - lowered > self.eps:
                    group["lr"] = lowered
        self._last_lr = self._rates()


class OneCycleLR(LRScheduler):
    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: Any,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: Any = 0.85,
        max_momentum: Any = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        _check_optimizer(optimizer)
        counts = (
            dict(epochs=epochs, steps_per_epoch=steps_per_epoch)
            if total_steps is None
            else dict(total_steps=total_steps)
        )
        if None in counts.values():
            raise ValueError("You must define either total_steps OR (epochs AND steps_per_epoch)")
        self.total_steps = 1
        for name, count in counts.items():
            if not isinstance(count, int) or count <= 0:
                raise ValueError(f"Expected positive integer {name}, but got {count}")
            self.total_steps *= count
        if not 0 <= pct_start <= 1 or not isinstance(pct_start, float):
            raise ValueError(f"Expected float between 0 and 1 pct_start, but got {pct_start}")
        if anneal_strategy not in ("cos", "linear"):
            raise ValueError(f"anneal_strategy must be one of 'cos' or 'linear', instead got {anneal_strategy}")
        self._schedule_phases = self._phases(pct_start, three_phase)
        self._anneal_func_type, self.cycle_momentum = anneal_strategy, cycle_momentum

        def each_group(name: str, value: Any) -> list[Any]:
            refusal = f"{name} must have the same length as optimizer.param_groups. {name} has {{1}} values, "
            return _per_group(optimizer, value, refusal + "param_groups has {0}.")

        groups = optimizer.param_groups if last_epoch == -1 else []
        for group, top in zip(groups, each_group("max_lr", max_lr)):
            group.update(initial_lr=top / div_factor, max_lr=top, min_lr=top / div_factor / final_div_factor)
        if cycle_momentum:
            self.use_beta1 = "betas" in optimizer.defaults
            if not self.use_beta1 and "momentum" not in optimizer.defaults:
                raise ValueError("optimizer must support momentum or beta1 with `cycle_momentum` option enabled")
            highs, lows = each_group("max_momentum", max_momentum), each_group("base_momentum", base_momentum)
            for group, high, low in zip(groups, highs, lows):
                group.update(max_momentum=high, base_momentum=low)
        super().__init__(optimizer, last_epoch)

    def _phases(self, share: float, are_three: bool) -> list[dict[str, Any]]:
        """Each leads from one of these points to the next."""
        points = [(0.0, "initial_lr", "max_momentum"), (share * self.total_steps - 1, "max_lr", "base_momentum")]
        points += [(2 * share * self.total_steps - 2, "initial_lr", "max_momentum")] * bool(are_three)
        points.append((self.total_steps - 1, "min_lr", "max_momentum"))
        return [
            dict(end_step=end[0], start_lr=start[1], end_lr=end[1], start_momentum=start[2], end_momentum=end[2])
            for start, end in zip(points, points[1:])
        ]

    def get_lr(self) -> list[float]:
        now, began = self.last_epoch, 0.0
        if now > self.total_steps:
            raise ValueError(f"Tried to step {now} times. The specified number of total steps is {self.total_steps}")
        for phase in self._schedule_phases:
            if now <= phase["end_step"] or phase is self._schedule_phases[-1]:
                break
            began = phase["end_step"]
        progress = (now - began) / (phase["end_step"] - began)

        def annealed(group: dict[str, Any], what: str) -> float:
            start, end = group[phase["start_" + what]], group[phase["end_" + what]]
            if self._anneal_func_type == "linear":
                return (end - start) * progress + start
            return end + (start - end) / 2.0 * (math.cos(math.pi * progress) + 1)

        for group in self.optimizer.param_groups if self.cycle_momentum else ():
            momentum = annealed(group, "momentum")
            group.update({"betas": (momentum, *group["betas"][1:])} if self.use_beta1 else {"momentum": momentum})
        return [annealed(group, "lr") for group in self.optimizer.param_groups]


class CyclicLR(LRScheduler):
    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: Any,
        max_lr: Any,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Any = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: float = 0.8,
        max_momentum: float = 0.9,
        last_epoch: int = -1,
    ) -> None:
        _check_optimizer(optimizer)
        defaults = optimizer.defaults
        is_usual = mode in ("triangular", "triangular2", "exp_range") and last_epoch == -1
        if not is_usual or (cycle_momentum and "momentum" not in defaults and "betas" not in defaults):
            __unsupported__("{} with these arguments", "CyclicLR")
        refusal = " must have the same length as optimizer.param_groups. {0} has {{1}} values, param_groups has {{0}}."
        self.max_lrs = _per_group(optimizer, max_lr, "max_lr" + refusal.format("max_lr"))
        rates = _per_group(optimizer, base_lr, "base_lr" + refusal.format("base_lr"))
        for group, rate in zip(optimizer.param_groups, rates):
            group["lr"] = rate
            if cycle_momentum:
                group.update(max_momentum=max_momentum, base_momentum=base_momentum)
        self.total_size = float(step_size_up + (step_size_up if step_size_down is None else step_size_down))
        self.step_ratio = step_size_up / self.total_size
        self.mode, self.gamma, self.cycle_momentum, self._scale_fn_custom = mode, gamma, cycle_momentum, scale_fn
        self.scale_mode = scale_mode if scale_fn else "iterations" if mode == "exp_range" else "cycle"
        super().__init__(optimizer, last_epoch)
        self.base_lrs = rates

    def scale_fn(self, x: float) -> float:
        if self._scale_fn_custom:
            return self._scale_fn_custom(x)
        return self.gamma**x if self.mode == "exp_range" else 1 / 2.0 ** (x - 1) if self.mode == "triangular2" else 1.0

    def get_lr(self) -> list[float]:
        cycle = math.floor(1 + self.last_epoch / self.total_size)
        phase = 1.0 + self.last_epoch / self.total_size - cycle
        height = phase / self.step_ratio if phase <= self.step_ratio else (phase - 1) / (self.step_ratio - 1)
        scale = self.scale_fn(cycle if self.scale_mode == "cycle" else self.last_epoch)
        for group in self.optimizer.param_groups if self.cycle_momentum else ():
            momentum = group["max_momentum"] - (group["max_momentum"] - group["base_momentum"]) * height * scale
            group.update({"betas": (momentum, *group["betas"][1:])} if "betas" in group else {"momentum": momentum})
        return [low + (high - low) * height * scale for low, high in zip(self.base_lrs, self.max_lrs)]

    def state_dict(self) -> dict[str, Any]:
        return __unsupported__("{} with these arguments", "CyclicLR.state_dict")
