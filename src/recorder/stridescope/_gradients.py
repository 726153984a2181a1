"""A backward pass as one call: from its outputs and their leaves to the gradients."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

import torch

from ._names import tensors_in

_CHANGED = re.compile(r"inplace operation: \[\S+ (\[.*?\])\](?:, which is output \d+ of (\w+),)? is at version (\d+);")


def outputs_of_pass(args: tuple[Any, ...]) -> list[torch.Tensor]:
    return [tensor for _, tensor in tensors_in(args[0])]


def _nodes_behind(outputs: list[torch.Tensor]) -> Iterator[Any]:
    waiting: list[Any] = list(dict.fromkeys(each.grad_fn for each in outputs if each.grad_fn is not None))
    seen = set(waiting)
    while waiting:
        yield (node := waiting.pop())
        for earlier, _ in node.next_functions:
            if earlier is not None and earlier not in seen:
                seen.add(earlier)
                waiting.append(earlier)


def gradients_of_pass(
    name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], result: Any
) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """The tensors that a call of `backward` or `grad` gave a gradient, each with it."""
    outputs = outputs_of_pass(args)
    leaves = [tensor for _, tensor in tensors_in(args[1] if name == "grad" else kwargs.get("inputs"))]
    if not leaves:
        leaves = [each for each in outputs if each.grad_fn is None]
        leaves += [node.variable for node in _nodes_behind(outputs) if node.name() == "torch::autograd::AccumulateGrad"]
    gradients = result or [leaf.grad if leaf.is_leaf else None for leaf in leaves]
    return [(leaf, gradient) for leaf, gradient in zip(leaves, gradients) if gradient is not None]


def changed_tensor(outputs: list[torch.Tensor], error: Exception) -> torch.Tensor | None:
    """The saved tensor that the pass found written to. Only newer versions of PyTorch give it."""
    described = _CHANGED.search(str(error))
    if described is None:
        return None
    # The pass meets the youngest first.
    for node in sorted(_nodes_behind(outputs), key=lambda each: -each._sequence_nr()):
        for name in (each for each in dir(node) if each.startswith("_raw_saved_")):
            saved = getattr(getattr(node, name), "data", None)
            if isinstance(saved, torch.Tensor) and (str(list(saved.shape)), str(saved._version)) == described.group(
                1, 3
            ):
                maker = node if name.startswith("_raw_saved_result") else saved.grad_fn
                if described[2] is None or (maker is not None and maker.name().startswith(described[2])):
                    return saved
    return None
