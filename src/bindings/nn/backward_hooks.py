"""Backward hooks. For full ones, a module's inputs and outputs pass through an identity, which sees their gradients."""

from __future__ import annotations as _annotations

from functools import partial

import torch
from torch.autograd._native import hooks_of_node

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from torch.nn import Module

    from bindings.hints import __unsupported__


class BackwardHookFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, on_gradients: Callable[..., Any], *tensors: Any) -> Any:
        ctx.on_gradients = on_gradients
        ctx.set_materialize_grads(False)
        return tensors

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        return None, *ctx.on_gradients(gradients)


def _watched(values: tuple[Any, ...], on_gradients: Callable[..., Any]) -> tuple[Any, ...] | None:
    """None if no gradient will come. `on_gradients` takes and gives an entry for each value."""
    places = [at for at, each in enumerate(values) if isinstance(each, torch.Tensor) and each.requires_grad]
    if not places or not torch.is_grad_enabled():
        return None

    def spread(entries: Any, others: Any) -> tuple[Any, ...]:
        return tuple([entries[places.index(at)] if at in places else other for at, other in enumerate(others)])

    def on_tracked(gradients: Any) -> list[Any]:
        changed = on_gradients(spread(gradients, [None] * len(values)))
        return [changed[at] for at in places]

    return spread(BackwardHookFunction.apply(on_tracked, *[values[at] for at in places]), values)


class BackwardHook:
    def __init__(self, module: Module) -> None:
        self._module, self._hooks = module, list(module._backward_hooks.values())
        self._grad_output: Any = None

    def _call_hooks(self, grad_input: tuple[Any, ...]) -> tuple[Any, ...]:
        for hook in self._hooks:
            given = hook(self._module, grad_input, self._grad_output)
            if given is not None and (len(given) != len(grad_input) or not self._tracks_input):
                __unsupported__("a backward hook that gives other gradients than it got")
            grad_input = grad_input if given is None else tuple(given)
        return grad_input

    def _keep(self, grad_output: tuple[Any, ...]) -> tuple[Any, ...]:
        self._grad_output = grad_output
        if not self._tracks_input:
            self._call_hooks((None,) * self._input_count)
        return grad_output

    def watch_inputs(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        watched = _watched(args, self._call_hooks)
        self._tracks_input, self._input_count = watched is not None, len(args)
        return watched or args

    def watch_output(self, output: Any) -> Any:
        if type(output) is not tuple and not isinstance(output, torch.Tensor):
            __unsupported__("a backward hook on a module that gives neither a tensor nor a tuple")
        watched = _watched(output if type(output) is tuple else (output,), self._keep)
        return output if watched is None else watched if type(output) is tuple else watched[0]


def watch_last_op(module: Module, output: Any) -> None:
    """The older kind of hook sees the gradients of the op that made the module's first output."""
    while not isinstance(output, torch.Tensor):
        if not isinstance(output, (tuple, list)):
            __unsupported__("a backward hook on a module that gives neither a tensor nor a tuple")
        output = output[0]
    if not output.is_leaf:
        hooks_of_node(output).extend([partial(hook, module) for hook in module._backward_hooks.values()])
