"""An error that no call of a mode raised: PyTorch's parser refused the arguments, or a library's own check failed."""

from __future__ import annotations

import contextlib
import re
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType

import torch
from torch import nn

from ._frames import variables_of
from ._log import Call, Json, Operand
from ._memory import Memory
from ._names import held_by
from ._ops import names_a_step
from ._sources import Site

_REFUSED_NAME = re.compile(r"(?:\w+\.)?(\w+)\(\)(?::| takes| missing| got| received) ")
_UNASSIGNED_TOOL_IDS = (3, 4)


@contextlib.contextmanager
def watching_for_refusals(note: Callable[[FrameType, TypeError], None]) -> Iterator[None]:
    """Tells of the refusals that the program goes on to catch too. Python does that from 3.12 on."""
    monitoring, thread = getattr(sys, "monitoring", None), threading.get_ident()
    free_ids = [each for each in _UNASSIGNED_TOOL_IDS if monitoring and monitoring.get_tool(each) is None]
    if monitoring is None or not free_ids:
        yield
        return

    def on_raise(code: object, instruction: int, error: BaseException) -> None:
        if type(error) is not TypeError or threading.get_ident() != thread:
            return
        is_new = error.__traceback__ is not None and error.__traceback__.tb_next is None
        refused = _REFUSED_NAME.match(str(error)) if is_new else None
        if refused and names_a_step(refused[1]):
            note(sys._getframe(1), error)

    tool = free_ids[0]
    monitoring.use_tool_id(tool, "stridescope")
    monitoring.register_callback(tool, monitoring.events.RAISE, on_raise)
    monitoring.set_events(tool, monitoring.events.RAISE)
    try:
        yield
    finally:
        monitoring.set_events(tool, monitoring.events.NO_EVENTS)
        monitoring.register_callback(tool, monitoring.events.RAISE, None)
        monitoring.free_tool_id(tool)


def refusal_in(frames: list[FrameType], site: Site, failure: Json, memory: Memory) -> Call | None:
    """`frames` start with the user's last one. The call has the tensors that the failing code was looking at."""
    parsed = _REFUSED_NAME.match(failure["message"]) if failure["type"] == "TypeError" else None
    inside = [frame.f_code.co_name for frame in frames[1:]]
    public = [name for name in inside if not name.startswith(("_", "<")) and name != "handle_torch_function"]
    if not parsed and not public:
        return None
    code, variables = frames[-1].f_code, dict(variables_of(frames[-1]))
    names = code.co_varnames[: code.co_argcount]
    if not inside:
        names, variables = site.words, {**frames[-1].f_globals, **variables}
    found = [(name + path, each) for name in names for path, each in held_by(variables.get(name))]
    if parsed and isinstance(layer := variables.get("self"), nn.Module) and inside:
        found += layer.named_parameters(recurse=False)
    inputs = [Operand(name, view) for name, tensor in found if (view := memory.view_of(tensor))]
    if not inputs and not (parsed and parsed[1] in vars(torch) and "torch" in site.words):
        return None
    return Call({"name": parsed[1] if parsed else public[0]}, inputs, site.span, None, [], 0, failure=failure)
