"""Stands between the program and PyTorch: lets each call run as it would have, and tells which ones are noted."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from types import FrameType
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from . import _diversion, _nests, _wholes, _workers
from ._containers import note_file, note_nest, note_state
from ._notes import Notes
from ._ops import AUTOGRAD, Op, op_of
from ._returns import shapes_given_to
from ._stack import Activation
from ._watcher import Kernel, Watcher

_Function = Callable[..., Any]


def _this_thread() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


class Recorder(TorchFunctionMode):
    def __init__(self, has_values: bool, user_file: str) -> None:
        super().__init__()
        self.notes = Notes(has_values, user_file, on_scope=self._await_return)
        self._post = _workers.Post(self.notes)
        self._watcher = Watcher(self)
        self._ops: dict[_Function, Op | None] = {}
        # Forked processes inherit the mode, and so do the threads that run a backward pass on a GPU.
        self._thread: tuple[int, int] | None = _this_thread()
        self._is_busy = False
        self._undoing = contextlib.ExitStack()
        self._runs_uncompiled = False
        self._handlers: dict[Any, _Function] = {
            **dict.fromkeys(_wholes.FUNCTIONS, self._run_whole),
            **dict.fromkeys((nn.Module.load_state_dict, nn.Module.state_dict), self._run_listed),
            **dict.fromkeys((torch.load, torch.save), self._run_filed),
            **dict.fromkeys(_nests.FUNCTIONS, self._run_on_nest),
            **dict.fromkeys(_workers.FETCHES, self._run_fetch),
            _workers.START: self._start_loader,
            _workers.NEXT: self._take_batch,
            torch.autograd.graph._engine_run_backward: self._run_engine,
            torch.compile: self._run_compile,
        }

    def start(self, frame: FrameType) -> None:
        self.notes.start(frame)
        if "torch._dynamo" in sys.modules:
            self._stop_compiling()
        _diversion.listen(self, self._handlers)
        self._undoing.enter_context(self._watcher)
        self._undoing.callback(self._post.close)
        torch._C._push_on_torch_function_stack(self)

    def finish(self, frame: FrameType, error: BaseException | None) -> None:
        # The program may have left a mode of its own on top, as set_default_device does.
        modes = [torch._C._pop_torch_function_stack() for _ in range(torch._C._len_torch_function_stack())]
        for mode in reversed(modes):
            if mode is not self:
                torch._C._push_on_torch_function_stack(mode)
        _diversion.stop_listening(self)
        self._undoing.close()
        self.notes.finish(frame, error)

    def is_noting(self, frame: FrameType) -> bool:
        if self._is_busy or self.notes.is_looking or self._thread != _this_thread():
            return False
        # A tracer would take in whatever the recorder asks of a tensor.
        return not torch._C._is_tracing() and not self.notes.origins.is_quiet(frame)

    def __torch_function__(
        self, func: _Function, types: object, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if torch.compiler.is_compiling() or self._is_busy:
            return func(*args, **(kwargs or {}))
        if func not in self._ops and self._thread == _this_thread():
            with self.notes.looking():
                self._ops[func] = op_of(func)
        op = self._ops.get(func)
        if op is None or op.asks_about_an_axis:
            try:
                return func(*args, **(kwargs or {}))
            except IndexError:  # Such a call is a step only if it fails, and changes nothing by being made again.
                if op is None:
                    raise
        frame = sys._getframe(1)
        writes_to_storage = op.name == "__setitem__" and frame.f_globals.get("__name__") == "torch.storage"
        if not self.is_noting(frame) and not (writes_to_storage and self._thread == _this_thread()):
            return func(*args, **(kwargs or {}))
        run = functools.partial(func, *args, **(kwargs or {}))
        if op.owner == AUTOGRAD:  # The calls of its hooks come before it.
            return self._run_then_note(run, functools.partial(self.notes.note_pass, op, args, kwargs or {}, frame))
        return self._run_noted(op, run, args, kwargs or {}, frame)

    def _run_noted(
        self, op: Op, run: _Function, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType
    ) -> Any:
        notes, call = self.notes, None
        with notes.looking():
            frames = notes.stack.follow(frame)
            call = notes.begun(op, args, kwargs, frames) if notes.admits_call() else None
        self._is_busy = True
        try:
            result = run()
        except Exception as error:
            if type(error).__name__ != "_StopRecomputationError":  # A checkpoint has all that it needs.
                with notes.looking():
                    notes.fail(call or notes.begun(op, args, kwargs, frames), error, is_kept=call is not None)
            raise
        finally:
            self._is_busy = False
        if call is not None:
            with notes.looking():
                notes.end(call, op, op.target(args, kwargs), result)
        return result

    def _run_then_note(
        self, run: _Function, note: Callable[[Any], None], errors: tuple[type[Exception], ...] = (Exception,)
    ) -> Any:
        """`note` gets the result, or an error of one of those kinds."""
        try:
            result = run()
        except errors as error:
            with self.notes.looking():
                note(error)
            raise
        with self.notes.looking():
            note(result)
        return result

    def take_over(self, function: _Function, run: _Function, /, *args: Any, **kwargs: Any) -> Any:
        handle = self._handlers.get(function, self._run_whole)
        return handle(function, functools.partial(run, *args, **kwargs), args, kwargs, sys._getframe(1))

    def _run_whole(
        self, function: _Function, run: _Function, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType
    ) -> Any:
        whole = None
        with self.notes.looking():
            whole = None if self._is_busy else _wholes.whole_of(function, args, kwargs)
        if whole is None:
            return run()
        # Without the mode, attention takes the same fused path as it does unrecorded.
        with self._on_stack(False):
            return self._run_noted(whole.op, run, whole.args, whole.kwargs, frame) if self.is_noting(frame) else run()

    def _run_listed(
        self, function: _Function, run: _Function, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType
    ) -> Any:
        if not self.is_noting(frame):
            return run()
        note = functools.partial(note_state, self.notes, function.__name__, args, kwargs, frame)
        self._is_busy = True
        try:
            return self._run_then_note(run, note, (RuntimeError,))
        finally:
            self._is_busy = False

    def _run_filed(
        self, function: _Function, run: _Function, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType
    ) -> Any:
        note = functools.partial(note_file, self.notes, function.__name__, args, kwargs, frame)
        return self._run_then_note(run, note, errors=()) if self.is_noting(frame) else run()

    # Libraries take trees apart all the time, and only for their own ends.
    def _run_on_nest(
        self, function: _Function, run: _Function, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType
    ) -> Any:
        if not self.notes.origins.is_users_own_call(frame) or not self.is_noting(frame):
            return run()
        note = functools.partial(note_nest, self.notes, function, args, kwargs, frame)
        return self._run_then_note(run, note, (ValueError,))

    # PyTorch took the mode off its stack to hand it `backward`, so hooks and custom functions would go unseen.
    def _run_engine(self, function: _Function, run: _Function, *_: object) -> Any:
        with self._on_stack(True):
            return run()

    def _run_compile(self, function: _Function, run: _Function, *_: object) -> Any:
        self._stop_compiling()
        return run()

    def _start_loader(self, function: _Function, run: _Function, args: tuple[Any, ...], *_: object) -> Any:
        with self.notes.looking():
            self._post.open_for(args[0])
        return run()

    def _run_fetch(self, function: _Function, run: _Function, args: object, kwargs: object, frame: FrameType) -> Any:
        address = batch = None
        with self.notes.looking():
            address = self._post.begin_batch(frame)
        if address is None:
            return run()
        self._thread = _this_thread()
        try:
            batch = run()
        finally:
            self._thread = None
            with self.notes.looking():
                self._post.send(address, batch)
        return batch

    def _take_batch(
        self, function: _Function, run: _Function, args: tuple[Any, ...], kwargs: object, frame: FrameType
    ) -> Any:
        note = functools.partial(self._post.receive, args[0], frame)
        return self._run_then_note(run, note) if self.is_noting(frame) else run()

    def note_unseen(self, frame: FrameType, name: str, kernel: Kernel) -> None:
        with self.notes.looking():
            if kernel.result is not None:
                self.notes.note_made(Op("", name), kernel.sources(name), frame, kernel.result, kernel.name != "empty")

    def note_refusal(self, frame: FrameType, name: str, error: Exception) -> None:
        if self.is_noting(frame):
            with self.notes.looking():
                self.notes.note_refusal(frame, name, error)

    def _await_return(self, entered: Activation, frame: FrameType) -> None:
        if self._watcher.watch_returns(frame.f_code):
            entered.given = shapes_given_to(frame)

    def note_return(self, frame: FrameType, value: object) -> None:
        for left in reversed(self.notes.stack.open if frame.f_trace and not self._is_busy else []):
            if left.address == id(frame) and left.origin.code is frame.f_code:
                with self.notes.looking():
                    self.notes.note_return(left, value)
                return

    @contextlib.contextmanager
    def _on_stack(self, is_wanted: bool) -> Iterator[None]:
        modes = [torch._C._get_function_stack_at(at) for at in range(torch._C._len_torch_function_stack())]
        push = functools.partial(torch._C._push_on_torch_function_stack, self)
        pop = torch._C._pop_torch_function_stack
        change, undo = (push, pop) if is_wanted else (pop, push)
        is_changed = self not in modes if is_wanted else self in modes[-1:]
        if is_changed:
            change()
        try:
            yield
        finally:
            if is_changed:
                undo()

    # A compiled graph makes none of the calls that the program spells out.
    def _stop_compiling(self) -> None:
        if self._runs_uncompiled:
            return
        self._runs_uncompiled, was_busy, self._is_busy = True, self._is_busy, True
        try:
            if hasattr(torch.compiler, "set_stance"):
                self._undoing.enter_context(torch.compiler.set_stance("force_eager"))
            else:
                from torch._dynamo import config

                self._undoing.enter_context(config.patch(disable=True))
        finally:
            self._is_busy = was_busy
