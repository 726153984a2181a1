"""What no mode is told of, and Python's monitoring shows from 3.12 on: refused calls, legacy constructors, returns."""

from __future__ import annotations

import functools
import os
import sys
import threading
import types
from collections.abc import Callable, Mapping
from types import CodeType, FrameType
from typing import Any, Protocol

import torch

from ._ops import names_a_step
from ._refusals import refused_name

_UNASSIGNED_TOOL_IDS = (3, 4)
_BUILT_IN = (
    types.BuiltinFunctionType,
    types.MethodDescriptorType,
    types.MethodWrapperType,
    types.WrapperDescriptorType,
)
_LEGACY_TYPE = type(torch.LongTensor)
_UNSEEN = ("from_numpy", "range", "set_")
_OWN_FOLDER = os.path.dirname(__file__)


class Listener(Protocol):
    def is_noting(self, frame: FrameType) -> bool: ...
    def note_unseen(self, frame: FrameType, name: str, kernel: Kernel) -> None: ...
    def note_refusal(self, frame: FrameType, name: str, error: Exception) -> None: ...
    def note_return(self, frame: FrameType, value: object) -> None: ...


class Kernel:
    """A dispatch mode that keeps the last kernel to give a tensor. Python does not tell what a built-in returned."""

    name = ""
    args: tuple[Any, ...] = ()
    result: torch.Tensor | None = None

    def __torch_dispatch__(
        self, func: Any, types: object, args: tuple[Any, ...] = (), kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        with torch._C.DisableTorchFunction():
            result = func(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor):
            self.name, self.args, self.result = func.overloadpacket.__name__, args, result
        return result

    def sources(self, call: str) -> tuple[torch.Tensor, ...]:
        """The tensor whose storage the result shares, if any. A storage stands as the row of its elements."""
        given = self.args if self.name == "alias" else self.args[1:2] if call == self.name == "set_" else ()
        return tuple(
            each if isinstance(each, torch.Tensor) else self.args[0].new_empty(0).set_(each) for each in given[:1]
        )


@functools.cache
def _step_name(qualified: str, module: object) -> str:
    owner, _, name = qualified.rpartition(".")
    is_torchs = owner in ("_VariableFunctionsClass", "TensorBase", "Tensor") or module == "torch._C._nn"
    return name if is_torchs and names_a_step(name) else ""


def _name_of(called: Any) -> str:
    """Empty unless it is a built-in of PyTorch's that gives tensors."""
    if called is torch.Tensor or type(called) is _LEGACY_TYPE:
        return str(called.__name__)
    return _step_name(called.__qualname__, getattr(called, "__module__", None)) if type(called) in _BUILT_IN else ""


class Watcher:
    def __init__(self, listener: Listener) -> None:
        self._listener, self._thread = listener, threading.get_ident()
        self._monitoring: Any = getattr(sys, "monitoring", None)
        self._tool: int | None = None
        self._returning: dict[int, CodeType] = {}
        self._unseen: tuple[tuple[int, int], Kernel] | None = None  # With the frame and the instruction of its call.
        self._refused = ""

    def _callbacks(self) -> dict[int, Callable[..., object]]:
        events = self._monitoring.events
        return {
            events.CALL: self._on_call,
            events.C_RETURN: self._on_result,
            events.C_RAISE: self._on_refusal,
            events.RAISE: self._on_raise,
            events.PY_RETURN: self._on_return,
        }

    def __enter__(self) -> None:
        monitoring = self._monitoring
        free_ids = (each for each in _UNASSIGNED_TOOL_IDS if monitoring and monitoring.get_tool(each) is None)
        self._tool = next(free_ids, None)
        if self._tool is not None:
            monitoring.use_tool_id(self._tool, "stridescope")
            for event, callback in self._callbacks().items():
                monitoring.register_callback(self._tool, event, callback)
            monitoring.set_events(self._tool, monitoring.events.CALL | monitoring.events.RAISE)

    def __exit__(self, *error: object) -> None:
        tool, self._tool = self._tool, None
        if tool is not None:
            self._monitoring.set_events(tool, 0)
            for code in self._returning.values():
                self._monitoring.set_local_events(tool, code, 0)
            for event in self._callbacks():
                self._monitoring.register_callback(tool, event, None)
            self._monitoring.free_tool_id(tool)

    def watch_returns(self, code: CodeType) -> bool:
        """Whether it can."""
        if self._tool is not None and id(code) not in self._returning:
            self._returning[id(code)] = code
            self._monitoring.set_local_events(self._tool, code, self._monitoring.events.PY_RETURN)
        return self._tool is not None

    def _on_call(self, code: CodeType, instruction: int, called: object, first: object) -> object:
        name = _name_of(called)
        if not name or code.co_filename.startswith(_OWN_FOLDER):
            return self._monitoring.DISABLE  # So other code keeps its speed.
        is_unseen = name in _UNSEEN or isinstance(called, type)
        if is_unseen and self._unseen is None and self._listener.is_noting(frame := sys._getframe(1)):
            self._unseen = ((id(frame), instruction), Kernel())
            torch._C._push_on_torch_dispatch_stack(self._unseen[1])  # type: ignore[arg-type]
        return None

    def _kernel_of(self, frame: FrameType, instruction: int) -> Kernel | None:
        if self._unseen is None or self._unseen[0] != (id(frame), instruction):
            return None
        torch._C._pop_torch_dispatch_stack(None)
        kernel, self._unseen = self._unseen[1], None
        return kernel

    def _on_result(self, code: CodeType, instruction: int, called: object, first: object) -> None:
        if self._unseen is not None and (kernel := self._kernel_of(sys._getframe(1), instruction)):
            self._listener.note_unseen(sys._getframe(1), _name_of(called), kernel)

    def _on_refusal(self, code: CodeType, instruction: int, called: object, first: object) -> None:
        if threading.get_ident() == self._thread:
            self._kernel_of(sys._getframe(1), instruction)
            self._refused = _name_of(called)

    def _on_raise(self, code: CodeType, instruction: int, error: BaseException) -> None:
        if threading.get_ident() != self._thread:
            return
        built_in, self._refused = self._refused, ""
        entry = error.__traceback__
        inner = entry and entry.tb_next
        # An error that came through the mode has been noted there.
        is_new = inner is None or inner.tb_frame.f_code is Kernel.__torch_dispatch__.__code__
        if entry is not None and is_new and isinstance(error, Exception):
            name = built_in or (refused_name(str(error)) if type(error) is TypeError else "")
            if name and (built_in or names_a_step(name)):
                self._listener.note_refusal(sys._getframe(1), name, error)

    def _on_return(self, code: CodeType, instruction: int, value: object) -> None:
        if threading.get_ident() == self._thread:
            self._listener.note_return(sys._getframe(1), value)
