"""torch.autograd: the arguments of a backward pass. The pass itself is in gradients/backward.cpp."""

from __future__ import annotations as _annotations

import torch
from torch.autograd._native import pass_as_step as _pass_as_step
from torch.autograd._native import report_gradient as _report_gradient
from torch.autograd._native import run_pass as _run_pass
from torch.autograd.grad_mode import (  # noqa: F401
    detect_anomaly,
    enable_grad,
    inference_mode,
    no_grad,
    set_detect_anomaly,
    set_grad_enabled,
)

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


def _listed(tensors: Any) -> list[Any]:
    return [tensors] if isinstance(tensors, torch.Tensor) else list(tensors)


def _inputs(inputs: Any, function: str) -> list[Tensor]:
    listed = _listed(inputs.values() if type(inputs) is dict else inputs)
    if not listed:
        raise RuntimeError(f"`inputs` argument to `{function}()` cannot be empty.")
    for each in listed:
        if not isinstance(each, torch.Tensor):
            raise RuntimeError(f"all inputs have to be Tensors or GradientEdges, but got {type(each).__name__}")
    return listed


def _starting_gradients(outputs: list[Tensor], given: Any) -> list[Tensor | None]:
    gradients = [None] * len(outputs) if given is None else _listed(given)[: len(outputs)]
    for place, (output, gradient) in enumerate(zip(outputs, gradients)):
        if not isinstance(output, torch.Tensor):
            raise AssertionError("Expected output to be a torch.Tensor")
        if gradient is None:
            if output.requires_grad and output.numel() != 1:
                error = RuntimeError("grad can be implicitly created only for scalar outputs")
                raise torch._caused(error, "one_number")
        elif not isinstance(gradient, torch.Tensor):
            raise TypeError(f"gradients can be either Tensors or None, but got {type(gradient).__name__}")
        elif gradient.shape != output.shape:
            raise RuntimeError(
                f"Mismatch in shape: grad_output[{place}] has a shape of {gradient.shape} and output[{place}] has a "
                f"shape of {output.shape}."
            )
    if len(gradients) != len(outputs):
        raise RuntimeError(f"got {len(outputs)} tensors and {len(gradients)} gradients")
    return gradients


def _check_outputs_tracked(outputs: list[Tensor]) -> None:
    for place, output in enumerate(outputs):
        if not output.requires_grad:
            error = RuntimeError(f"element {place} of tensors does not require grad and does not have a grad_fn")
            raise torch._caused(error, "graph")


def backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    grad_variables: Any = None,
    inputs: Any = None,
) -> None:
    outputs = _listed(tensors)
    retains = create_graph if retain_graph is None else retain_graph

    def run() -> None:
        wanted = [] if inputs is None else _inputs(inputs, "backward")
        gradients = _starting_gradients(outputs, grad_variables if grad_tensors is None else grad_tensors)
        _check_outputs_tracked(outputs)
        for each in wanted:
            each.retain_grad()
        _run_pass(outputs, gradients, wanted, retains, create_graph, True)

    _pass_as_step("backward", outputs, run)


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> Any:
    if materialize_grads and allow_unused is False:
        raise ValueError(
            "Expected allow_unused to be True or not passed when materialize_grads=True, but got: allow_unused=False."
        )
    if is_grads_batched:
        __unsupported__("the argument 'is_grads_batched' of grad")
    outputs, listed = _listed(outputs), _listed(inputs.values() if type(inputs) is dict else inputs)
    if not listed:
        _inputs(listed, "grad")
    retains = create_graph if retain_graph is None else retain_graph

    def run() -> list[Any]:
        wanted, gradients = _inputs(listed, "grad"), _starting_gradients(outputs, grad_outputs)
        _check_outputs_tracked(outputs)
        if not all([each.requires_grad for each in wanted]):
            raise RuntimeError("One of the differentiated Tensors does not require grad")
        found = list(_run_pass(outputs, gradients, wanted, retains, create_graph, False))
        for place, each in enumerate(wanted):
            if found[place] is None and materialize_grads:
                found[place] = torch.zeros_like(each, requires_grad=create_graph)
                _report_gradient(each, found[place])
            elif found[place] is None and not allow_unused:
                raise RuntimeError(
                    f"The differentiated Tensor at index {place} appears to not have been used in the graph. Set "
                    "allow_unused=True if this is the desired behavior."
                )
        return found

    found = _pass_as_step("grad", outputs, run)
    return dict(zip(inputs, found)) if type(inputs) is dict else tuple(found)
