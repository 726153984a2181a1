"""An error that no call of a mode raised: PyTorch's parser refused the arguments, or a library's own check failed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from types import FrameType

import torch
from torch import nn

from ._frames import variables_of
from ._log import Call, Operand
from ._memory import Memory
from ._names import held_by
from ._sources import Site

_REFUSED_NAME = re.compile(r"(?:\w+\.)?(\w+)\(\)(?::| takes| missing| got| received) ")
_MOST_INNER_CALLS = 100


def refused_name(message: str) -> str:
    """Of the function that a TypeError is about, or empty."""
    parsed = _REFUSED_NAME.match(message)
    return parsed[1] if parsed else ""


def _held(name: str, value: object, memory: Memory) -> Iterator[Operand]:
    return (Operand(name + path, view) for path, tensor in held_by(value) if (view := memory.view_of(tensor)))


def _spelt_out(frame: FrameType, site: Site, calls: list[Call], memory: Memory) -> Iterator[Operand]:
    """Each argument is the result of a recent call, or else is held by a variable."""
    variables = {**frame.f_globals, **variables_of(frame)}
    results = {call.span.end: call.outputs for call in calls[-_MOST_INNER_CALLS:] if call.outputs}
    for variable, end in site.arguments:
        yield from results[end] if end in results else _held(variable, variables.get(variable), memory)


def refusal_in(frames: list[FrameType], site: Site, name: str, calls: list[Call], memory: Memory) -> Call | None:
    """`frames` start with the user's last one. The call has the tensors that the failing code was looking at."""
    inside = [frame.f_code.co_name for frame in frames[1:]]
    public = [each for each in inside if not each.startswith(("_", "<")) and each != "handle_torch_function"]
    if not name and not public:
        return None
    if inside:
        code, variables = frames[-1].f_code, dict(variables_of(frames[-1]))
        given = [(each, variables.get(each)) for each in code.co_varnames[: code.co_argcount]]
        if name and isinstance(layer := variables.get("self"), nn.Module):
            given += layer._parameters.items()
        inputs = [operand for each, value in given for operand in _held(each, value, memory)]
    else:
        inputs = list(_spelt_out(frames[0], site, calls, memory))
    if not inputs and not (name in vars(torch) and "torch" in site.words):
        return None
    return Call({"name": name or public[0]}, inputs, site.span, None, [], 0)
