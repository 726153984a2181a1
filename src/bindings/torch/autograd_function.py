"""torch.autograd.Function. Its `backward` is called with gradients that have no values."""

from __future__ import annotations as _annotations

import torch
from torch.autograd._native import attach_function, grad_mode, inference

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


def _is_among(value: object, values: Sequence[object]) -> bool:
    return any([value is each for each in values])


def _tensors(values: Sequence[object]) -> list[Any]:
    return [each for each in values if isinstance(each, torch.Tensor)]


class FunctionCtx:
    __real_names__ = (
        "mark_dirty mark_shared_storage metadata name next_functions register_hook register_prehook requires_grad "
        "save_for_forward saved_variables set_output_grad_dtype"
    )
    to_save: Sequence[Any] = ()
    non_differentiable: Sequence[Any] = ()
    materialize_grads = True
    _check_saved: Callable[[], None] | None = None

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self.to_save = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        self.non_differentiable = tensors

    def set_materialize_grads(self, value: bool) -> None:
        self.materialize_grads = value

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        if self._check_saved is None or (self._saves_output and grad_mode()):
            __unsupported__("saved_tensors outside backward, or a saved output under create_graph")
        self._check_saved()
        return tuple(self.to_save)

    def _attach(self, function: type, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        for place, each in enumerate(self.to_save):
            if each is not None and not isinstance(each, torch.Tensor):
                raise TypeError(
                    f"save_for_backward can only save variables, but argument {place} is of type {type(each).__name__}"
                )
        self._function, self._name = function, function.__name__ + "Backward"
        self._takes_tensor = [isinstance(each, torch.Tensor) for each in inputs]
        tracked = [
            each
            for each in _tensors(outputs)
            if each.is_floating_point() and not _is_among(each, self.non_differentiable)
        ]
        # For each output: whether the graph brings its gradient, and what zeros in its place look like.
        self._outputs = [
            (_is_among(each, tracked), isinstance(each, torch.Tensor) and (each.shape, each.dtype, each.device))
            for each in outputs
        ]
        attach_function(self, self._name, _tensors(inputs), tracked, _tensors(self.to_save))
        # An output holds its node, so the node must not hold the output.
        self._saves_output = any([_is_among(each, tracked) for each in self.to_save])
        self.to_save = [each.detach() if _is_among(each, tracked) else each for each in self.to_save]

    def _run_backward(self, check_saved: Callable[[], None], *arrived: Tensor | None) -> list[Tensor | None]:
        """One gradient for each input that is a tensor."""
        waiting, gradients = list(arrived), []
        for is_tracked, form in self._outputs:
            gradient = waiting.pop(0) if is_tracked else None
            if gradient is None and form and self.materialize_grads:
                gradient = torch.zeros(form[0], dtype=form[1], device=form[2])
            gradients.append(gradient)
        returned = self._apply(check_saved, *gradients)
        return self._checked(returned if isinstance(returned, tuple) else (returned,))

    def _apply(self, check_saved: Callable[[], None], *gradients: Any) -> Any:
        """`grad_fn.apply`, by which a program calls its own `backward`."""
        function = self._function
        self._check_saved = check_saved
        try:
            return (function.backward if function.vjp is Function.vjp else function.vjp)(self, *gradients)
        finally:
            self._check_saved = None

    def _checked(self, returned: tuple[Any, ...]) -> list[Tensor | None]:
        count, start = len(self._takes_tensor), f"function {self._name} returned"
        if len(returned) < count or any([each is not None for each in returned[count:]]):
            raise RuntimeError(f"{start} an incorrect number of gradients (expected {count}, got {len(returned)})")
        for position, (takes_tensor, each) in enumerate(zip(self._takes_tensor, returned), 1):
            if each is not None and not takes_tensor:
                raise RuntimeError(
                    f"{start} a gradient different than None at position {position}, but the corresponding forward "
                    "input was not a Variable"
                )
            if each is not None and not isinstance(each, torch.Tensor):
                raise RuntimeError(f"expected Variable or None (got {type(each).__name__})")
        return [each for takes_tensor, each in zip(self._takes_tensor, returned) if takes_tensor]

    def _release(self) -> None:
        self.to_save = ()


class Function:
    __real_names__ = "generate_vmap_rule jvp vmap"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise RuntimeError(
            "Legacy autograd function with non-static forward method is deprecated. Please use new-style autograd "
            "function with static forward method. (Example: "
            "https://pytorch.org/docs/stable/autograd.html#torch.autograd.Function)"
        )

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("You must implement the forward function for custom autograd.Function.")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> Any:
        raise NotImplementedError("setup_context is not implemented.")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError(
            "You must implement either the backward or vjp method for your custom autograd.Function to use it with "
            "backward mode AD."
        )

    vjp = backward

    @classmethod
    def apply(cls, *inputs: Any, **keywords: Any) -> Any:
        if keywords:
            __unsupported__("keyword arguments of Function.apply")
        ctx = FunctionCtx()
        ctx.needs_input_grad = tuple([isinstance(each, torch.Tensor) and each.requires_grad for each in inputs])
        is_tracked = any(ctx.needs_input_grad) and grad_mode() and not inference()
        with torch.no_grad():
            if cls.setup_context is Function.setup_context:
                result = cls.forward(ctx, *inputs)
            else:
                result = cls.forward(*inputs)
                cls.setup_context(ctx, inputs, result)
            given = _tensors(inputs)
            outputs = result if isinstance(result, tuple) else (result,)
            outputs = tuple(
                [torch._as_steps(each.view_as, each) if _is_among(each, given) else each for each in outputs]
            )
        if is_tracked:
            ctx._attach(cls, inputs, outputs)
        return outputs if isinstance(result, tuple) else outputs[0]


def once_differentiable(function: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*args: Any) -> Any:
        if grad_mode():
            __unsupported__("create_graph through a function that is once_differentiable")
        return function(*args)

    return checked
