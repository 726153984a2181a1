"""Of torch.distributions, those that sampling loops, variational models and first lessons in probability use."""

from __future__ import annotations as _annotations

import math as _math
from functools import cached_property as _cached_property

import torch as _torch
from torch.nn._support import surely as _surely

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from torch import Size, Tensor

    from bindings.hints import __unsupported__


def _require(holds: Tensor, what: str) -> None:
    """PyTorch raises a ValueError here. Of unknown values, nothing can be checked."""
    if _surely(~holds.all()):
        __unsupported__("a distribution with {}", what)


def _as_tensors(*given: Tensor | float) -> Any:
    model = next((each for each in given if isinstance(each, _torch.Tensor)), _torch.empty(0))
    return _torch.broadcast_tensors(
        *[each if isinstance(each, _torch.Tensor) else model.new_tensor(each) for each in given]
    )


class Distribution:
    __real_names__ = "arg_constraints cdf enumerate_support expand has_rsample icdf mean mode "
    __real_names__ += "perplexity rsample stddev support variance entropy log_prob logits param_shape probs"
    event_shape = _torch.Size()

    def __init__(self, batch_shape: Size = event_shape, *args: Any, **kwargs: Any) -> None:
        if type(self) not in (Bernoulli, Categorical, Multinomial, Normal, Uniform):
            __unsupported__("a subclass of a distribution")
        self.batch_shape = batch_shape

    def _extended_shape(self, sample_shape: Sequence[int]) -> Size:
        return _torch.Size([*sample_shape, *self.batch_shape])

    def _check_sample(self, value: Tensor) -> None:
        if not isinstance(value, _torch.Tensor):
            raise ValueError("The value argument to log_prob must be a Tensor")
        if any([1 not in pair and pair[0] != pair[1] for pair in zip(value.shape[::-1], self.batch_shape[::-1])]):
            raise ValueError(
                f"Value is not broadcastable with batch_shape+event_shape: {value.shape} vs {self.batch_shape}."
            )

    def __repr__(self) -> str:
        given = [
            (name, vars(self)[name])
            for name in ("probs", "logits", "loc", "scale", "low", "high")
            if name in vars(self)
        ]
        texts = [f"{name}: {value if value.numel() == 1 else value.shape}" for name, value in given]
        return f"{type(self).__name__}({', '.join(texts)})"


class Categorical(Distribution):
    __module__ = "torch.distributions.categorical"

    def __init__(self, probs: Tensor | None = None, logits: Tensor | None = None, validate_args: Any = None) -> None:
        if (probs is None) == (logits is None):
            raise ValueError("Either `probs` or `logits` must be specified, but not both.")
        name, given = ("logits", logits) if probs is None else ("probs", probs)
        if given.dim() < 1:
            raise ValueError(f"`{name}` parameter must be at least one-dimensional.")
        given = given - given.logsumexp(-1, True) if probs is None else given / given.sum(-1, True)
        _require(given == given if probs is None else given >= 0, f"{name} that are out of range")
        setattr(self, name, given)
        self.param_shape = given.shape
        super().__init__(given.shape[:-1])

    @_cached_property
    def probs(self) -> Tensor:
        return self.logits.softmax(-1)

    @_cached_property
    def logits(self) -> Tensor:
        eps = _torch.finfo(self.probs.dtype).eps
        return self.probs.clamp(eps, 1 - eps).log()

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        rows = self.probs.reshape(-1, self.param_shape[-1])
        drawn = _torch._as_steps(_torch.multinomial, rows, _math.prod(sample_shape), True)
        return drawn.T.reshape(self._extended_shape(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        _require((value % 1 == 0) & (value >= 0) & (value < self.param_shape[-1]), "a sample that is no class")
        classes, logits = _torch.broadcast_tensors(value.long().unsqueeze(-1), self.logits)
        return _torch._as_steps(logits.gather, -1, classes[..., :1]).squeeze(-1)

    def entropy(self) -> Tensor:
        return -(self.logits.clamp(min=_torch.finfo(self.logits.dtype).min) * self.probs).sum(-1)


class Normal(Distribution):
    __module__ = "torch.distributions.normal"
    has_rsample = True

    def __init__(self, loc: Tensor | float, scale: Tensor | float, validate_args: Any = None) -> None:
        self.loc, self.scale = _as_tensors(loc, scale)
        _require((self.scale > 0) & (self.loc == self.loc), "a scale that is not positive, or NaN,")
        super().__init__(self.loc.shape)

    mean = mode = property(lambda self: self.loc)
    stddev = property(lambda self: self.scale)
    variance = property(lambda self: self.scale.pow(2))

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        with _torch.no_grad():
            return _torch._as_steps(_torch.normal, self.loc.expand(shape), self.scale.expand(shape))

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.loc + self.loc.new_empty(self._extended_shape(sample_shape)).normal_() * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_sample(value)
        _require(value == value, "a sample that is NaN")
        return -((value - self.loc) ** 2) / (2 * self.scale**2) - self.scale.log() - _math.log(_math.sqrt(2 * _math.pi))

    def entropy(self) -> Tensor:
        return 0.5 + 0.5 * _math.log(2 * _math.pi) + self.scale.log()


class Uniform(Distribution):
    __module__ = "torch.distributions.uniform"
    has_rsample = True

    def __init__(self, low: Tensor | float, high: Tensor | float, validate_args: Any = None) -> None:
        self.low, self.high = _as_tensors(low, high)
        _require(self.low < self.high, "limits that are out of range")
        super().__init__(self.low.shape)

    mean = property(lambda self: (self.high + self.low) / 2)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.low + self.low.new_empty(self._extended_shape(sample_shape)).uniform_() * (self.high - self.low)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        with _torch.no_grad():
            return self.rsample(sample_shape)


class Bernoulli(Distribution):
    __module__ = "torch.distributions.bernoulli"

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        if probs is None or logits is not None:
            __unsupported__("{} with these arguments", "Bernoulli")
        (self.probs,) = _as_tensors(probs)
        _require((self.probs >= 0) & (self.probs <= 1), "probs that are out of range")
        super().__init__(self.probs.shape)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        with _torch.no_grad():
            return _torch._as_steps(_torch.bernoulli, self.probs.expand(self._extended_shape(sample_shape)))


class Multinomial(Distribution):
    __module__ = "torch.distributions.multinomial"

    def __init__(self, total_count: int = 1, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        self.total_count, self._one_draw = total_count, Categorical(probs, logits)
        self.event_shape = self._one_draw.param_shape[-1:]
        super().__init__(self._one_draw.batch_shape)

    probs = property(lambda self: self._one_draw.probs)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        draws = self._one_draw.sample((self.total_count, *sample_shape)).movedim(0, -1)
        counts = draws.new_zeros((*draws.shape[:-1], *self.event_shape))
        return counts.scatter_add_(-1, draws, _torch.ones_like(draws)).type_as(self.probs)
