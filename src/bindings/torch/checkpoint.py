"""torch.utils.checkpoint. The function runs again in the backward pass, with the same random numbers."""

from __future__ import annotations as _annotations

import torch
from torch.autograd._native import saving_count as _saving_count
from torch.autograd._native import stop_at_saving as _stop_at_saving

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from bindings.hints import __unsupported__

__real_names__ = "CheckpointPolicy checkpoint_sequential create_selective_checkpoint_contexts detach_variable"


def _repeatable(function: Callable[..., Any], keeps_numbers: bool) -> Callable[..., Any]:
    state = torch.get_rng_state()

    def again(*args: Any, **kwargs: Any) -> Any:
        with torch.random.fork_rng(enabled=keeps_numbers), torch.enable_grad():
            if keeps_numbers:
                torch.set_rng_state(state)
            return function(*args, **kwargs)

    return again


class _StopRecomputationError(Exception):
    pass


def _tracked(values: Any) -> list[bool]:
    return [isinstance(each, torch.Tensor) and each.requires_grad for each in values]


class CheckpointFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, function: Callable[..., Any], keeps_numbers: bool, *args: Any) -> Any:
        ctx.again, ctx.args = _repeatable(function, keeps_numbers), args
        ctx.save_for_backward(*[each for each in args if isinstance(each, torch.Tensor)])
        return function(*args)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        ctx.saved_tensors  # noqa: B018  It raises if they were changed or freed.
        tracked = _tracked(ctx.args)
        inputs = [each.detach().requires_grad_() if is_tracked else each for each, is_tracked in zip(ctx.args, tracked)]
        result = ctx.again(*inputs)
        outputs = result if isinstance(result, tuple) else (result,)
        pairs = [(each, given) for each, given, is_tracked in zip(outputs, gradients, _tracked(outputs)) if is_tracked]
        if not pairs:
            raise RuntimeError("none of output has requires_grad=True, this checkpoint() is not necessary")
        torch.autograd.backward(*zip(*pairs))
        return None, None, *[each.grad if is_tracked else None for each, is_tracked in zip(inputs, tracked)]


def checkpoint(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool | None = None,
    preserve_rng_state: bool = True,
    **kwargs: Any,
) -> Any:
    if use_reentrant is None or (use_reentrant and kwargs) or {"context_fn", "debug", "early_stop"} & set(kwargs):
        __unsupported__("checkpoint without use_reentrant, or with further options,")
    if use_reentrant:
        return CheckpointFunction.apply(function, preserve_rng_state, *args)
    waiting, before = [_repeatable(function, preserve_rng_state)], _saving_count()
    result = function(*args, **kwargs)
    savings = _saving_count() - before

    def recompute(gradient: torch.Tensor) -> None:
        if not waiting or not savings:
            return
        _stop_at_saving(_saving_count() + savings, _StopRecomputationError())
        try:
            waiting.pop()(*args, **kwargs)
        except _StopRecomputationError:
            pass
        finally:
            _stop_at_saving(0, None)

    outputs = result if isinstance(result, (tuple, list)) else (result,)
    for each, is_tracked in zip(outputs, _tracked(outputs)):
        if is_tracked and not each.is_leaf:
            each.register_hook(recompute)
    return result
