"""Notes each call that PyTorch hands to a mode, and lets it run as it would have."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from types import FrameType, TracebackType
from typing import Any

import torch
from torch import nn
from torch.nn.utils.rnn import PackedSequence
from torch.overrides import TorchFunctionMode

from . import _wholes
from ._arguments import MOST_VALUES_OF_A_CALL, Arguments
from ._frames import Author, Origins
from ._gradients import leaves_of_pass
from ._log import Call, Json, Log, Operand
from ._memory import ALWAYS_KEPT_BYTES, Memory
from ._names import Names, tensors_in
from ._ops import AUTOGRAD, Op, op_of
from ._privacy import OutputCopy, without_folders
from ._refusals import refusal_in, watching_for_refusals
from ._sources import NOWHERE, Sources
from ._stack import Stack
from ._states import loaded_listing, taken_listing

MOST_CALLS = 10_000
MOST_VALUES = 200_000  # Arguments, list items and results of all calls together.
LONGEST_MESSAGE = 20_000

_Function = Callable[..., Any]
_unobserved = torch._C.DisableTorchFunction


class Recorder(TorchFunctionMode):
    def __init__(self, has_values: bool, user_file: str, least_kept_bytes: int = ALWAYS_KEPT_BYTES) -> None:
        super().__init__()
        self.log = Log(has_values)
        self.sources = Sources()
        self._origins = Origins(user_file)
        self._memory = Memory(self.log, least_kept_bytes)
        self._stack = Stack(self.log, self.sources, self._origins)
        self._names = Names(self._memory, self._stack)
        self._output = OutputCopy()
        self._ops: dict[_Function, Op | None] = {}
        self._process = os.getpid()  # A DataLoader's workers inherit the mode.
        self._is_busy = False
        self._room = MOST_VALUES
        self._last_failure: Call | None = None
        self._undoing = contextlib.ExitStack()
        self._runs_uncompiled = False

    def start(self, frame: FrameType) -> None:
        self._stack.begin_at(frame)
        if self.log.has_values:
            self._output.start()
        if "torch._dynamo" in sys.modules:
            self._stop_compiling()
        _wholes.listen(self)
        self._undoing.enter_context(watching_for_refusals(self._note_refusal))
        torch._C._push_on_torch_function_stack(self)

    def finish(self, frame: FrameType, error: BaseException | None) -> None:
        # The program may have left a mode of its own on top, as set_default_device does.
        modes = [torch._C._pop_torch_function_stack() for _ in range(torch._C._len_torch_function_stack())]
        for mode in reversed(modes):
            if mode is not self:
                torch._C._push_on_torch_function_stack(mode)
        _wholes.stop_listening(self)
        self._undoing.close()
        self._output.stop()
        with self._looking():
            is_clean_exit = isinstance(error, SystemExit) and not error.code
            if error is not None and not is_clean_exit:
                self._note_stop(error)
            self._look_around(self._stack.follow(frame, moves=False))
        self.log.source, self.log.printed = self.sources.text, "".join(self._output.pieces)

    def __torch_function__(
        self, func: _Function, types: object, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if torch.compiler.is_compiling() or self._is_busy:
            return func(*args, **(kwargs or {}))
        if func not in self._ops:
            with self._looking():
                self._ops[func] = op_of(func)
        op = self._ops.get(func)
        if op is None or op.asks_about_an_axis:
            try:
                return func(*args, **(kwargs or {}))
            except IndexError:  # Such a call is a step only if it fails, and changes nothing by being made again.
                if op is None:
                    raise
        return self.run_noted(op, func, args, kwargs or {}, sys._getframe(1))

    def take_whole(self, function: _Function, run: _Function, /, *args: Any, **kwargs: Any) -> Any:
        if function.__name__ in _wholes.STATE_METHODS:
            return self._run_listed(function.__name__, run, args, kwargs, sys._getframe(1))
        if function.__name__ == "compile":
            self._stop_compiling()
        is_layer = function.__name__ == "forward"
        kind = _wholes.layer_kind(args[0]) if is_layer else None
        if self._is_busy or function.__name__ == "compile" or (is_layer and kind is None):
            return run(*args, **kwargs)
        op = Op("torch.nn", kind.__name__) if kind else Op(function.__module__, function.__name__)
        with self._stepping_aside():
            return self.run_noted(op, run, args, kwargs, sys._getframe(1))

    def run_noted(
        self, op: Op, run: _Function, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType
    ) -> Any:
        writes_to_storage = op.name == "__setitem__" and frame.f_globals.get("__name__") == "torch.storage"
        if (self._origins.is_quiet(frame) and not writes_to_storage) or os.getpid() != self._process:
            return run(*args, **kwargs)
        call = None
        with self._looking():
            frames = self._stack.follow(frame)
            call = self._begun(op, args, kwargs, frames) if self._admits_call() else None
        self._is_busy = True
        try:
            result = run(*args, **kwargs)
        except Exception as error:
            with self._looking():
                self._last_failure = call or self._begun(op, args, kwargs, frames)
                self._last_failure.failure = {**_described(error), "caught": True}
                self.log.calls += [call] if call else []
            raise
        finally:
            self._is_busy = False
        if call is not None:
            with self._looking():
                if op.owner == AUTOGRAD:
                    self._end_pass(call, leaves_of_pass(op.name, args, kwargs), result)
                else:
                    self._end(call, op, op.target(args, kwargs), result)
        return result

    def _admits_call(self) -> bool:
        is_kept = not self._stack.open[-1].is_cut and len(self.log.calls) < MOST_CALLS and self._room > 0
        self.log.unrecorded_calls += not is_kept
        return is_kept

    def _run_listed(
        self, name: str, run: _Function, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType
    ) -> Any:
        if self._is_busy or self._origins.is_quiet(frame) or os.getpid() != self._process:
            return run(*args, **kwargs)
        self._is_busy = True
        try:
            result = run(*args, **kwargs)
        except RuntimeError as error:
            self._note_listing(name, args, kwargs, frame, error)
            raise
        finally:
            self._is_busy = False
        self._note_listing(name, args, kwargs, frame, result)
        return result

    def _note_listing(
        self, name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType, outcome: Any
    ) -> None:
        with self._looking():
            frames, module, is_taken = self._stack.follow(frame), args[0], name == "state_dict"
            state = outcome if is_taken else args[1] if len(args) > 1 else kwargs["state_dict"]
            is_kept, has_failed = self._admits_call(), isinstance(outcome, Exception)
            if not isinstance(state, Mapping) or not (is_kept or has_failed):
                return
            call, site = self._begun(Op("", name), (), {}, frames), self._stack.open[-1].site
            listing = call.fields["listing"] = (
                taken_listing(module, state, kwargs.get("prefix", ""))
                if is_taken
                else loaded_listing(module, state, outcome)
            )
            listing["module"] = self._stack.variable_holding(module, frames, site) or type(module).__name__
            assigned = getattr(site.target, "id", "")
            listing["source"] = assigned if is_taken else self._stack.variable_holding(state, frames, site)
            self._room -= len(listing["tensors"])
            if has_failed:
                self._last_failure, call.failure = call, {**_described(outcome), "caught": True}
            self.log.calls += [call] if is_kept else []

    def _note_refusal(self, frame: FrameType, error: TypeError) -> None:
        if self._is_busy or self._origins.is_quiet(frame) or os.getpid() != self._process:
            return
        with self._looking():
            frames = self._stack.follow(frame)
            innermost = self._stack.open[-1]
            users = [place for place, each in enumerate(frames) if self._origins.of(each).author is Author.USER]
            if not users:
                return
            inner = [each for each in frames[users[-1] :] if self._origins.of(each).author is not Author.RECORDER]
            call = refusal_in(inner, innermost.site, {**_described(error), "caught": True}, self._memory)
            if call is not None:
                call.scope, call.live = innermost.scope, self._look_around(frames)
                call.printed, self._last_failure = self._output.byte_count, call
                self.log.calls += [call] if self._admits_call() else []

    def note_alone(self, op: Op, run: _Function, args: tuple[Any, ...], frame: FrameType, result_name: str) -> None:
        """For `show`, which stands for one call that the program did not make."""
        self._stack.begin_at(frame)
        frames = self._stack.follow(frame)
        call, result = self._begun(op, args, {}, frames), run(*args)
        self._end(call, op, None, result)
        held = self._stack.open[-1].held or {}
        for output, name in zip(call.outputs, (held.get(id(result), result_name), "lengths")):
            output.name = name
        if isinstance(result, torch.Tensor):
            call.inputs[0].name = "storage"
        call.live, self.log.source = list(call.outputs), self.sources.text

    def _looking(self) -> _Looking:
        return _Looking(self.log, self._stack)

    def _look_around(self, frames: list[FrameType], args: tuple[Any, ...] = ()) -> list[Operand]:
        live = self._names.look_around(frames)
        self._names.note_made_operands(args)
        for making in sorted(self._names.makings, key=lambda call: call.span):
            making.live, making.printed = live, self._output.byte_count
            self.log.calls += [making] if self.log.stop is None else []
        self._names.makings.clear()
        return live

    def _begun(self, op: Op, args: tuple[Any, ...], kwargs: Mapping[str, Any], frames: list[FrameType]) -> Call:
        fields: Json = {"owner": op.owner, "name": op.name}
        layer = None
        if op.owner == AUTOGRAD:
            args, kwargs = tuple(each for _, each in tensors_in(args[0])), {}
        if op.owner == "torch.nn":
            layer, args = args[0], args[1:]
            self._stack.enter_layer(layer, frames)
        live = self._look_around(frames, (*args, *kwargs.values()))
        receiver = args[0] if op.owner == "Tensor" and args else None

        def describe(tensor: torch.Tensor, is_lengths: bool) -> Operand | None:
            view = self._memory.view_of(tensor, is_lengths=is_lengths)
            return view and Operand(self._names.of_input(tensor, view, tensor is receiver), view)

        arguments = Arguments(describe, () if self.log.has_values else op.kinds_of_data)
        takes_lengths = op.name in ("pack_padded_sequence", "unpad_sequence")
        fields["arguments"] = [arguments.plain(arg, takes_lengths and place == 1) for place, arg in enumerate(args)]
        fields["keywords"] = arguments.named(entry for entry in kwargs.items() if not op.is_default(*entry))
        if layer is not None:
            fields["layer"] = _layer_fields(layer, arguments)
        if torch._C._is_any_autocast_enabled():
            fields["autocast"] = _autocast_fields()
        if arguments.lacks_input:
            fields["lacks_input"] = True
        self._room -= MOST_VALUES_OF_A_CALL - arguments.room
        innermost = self._stack.open[-1]
        return Call(fields, arguments.inputs, innermost.site.span, innermost.scope, live, self._output.byte_count)

    def _end(self, call: Call, op: Op, target: object, result: object) -> None:
        if op.name == "__setitem__" and self._stack.open[-1].site.is_augmented and _assigns_to_itself(call):
            return
        found = list(tensors_in(result if target is None else target, MOST_VALUES_OF_A_CALL))
        packed = result[0] if op.owner == "torch.nn" and isinstance(result, tuple) else result
        lengths = {id(part) for part in packed[1:]} if isinstance(packed, PackedSequence) else set()
        lengths |= {id(found[-1][1])} if op.name == "pad_packed_sequence" else set()
        views = [self._memory.view_of(tensor, target is not None, id(tensor) in lengths) for _, tensor in found]
        found = [entry for entry, view in zip(found, views) if view]
        call.outputs = [Operand("", view) for view in views if view]
        if not call.outputs:
            return
        if op.is_uninitialized:
            self._memory.forget_values(found[0][1])
        if call.inputs and (target is not None or op.restrides):
            self._names.name_written(call, op.restrides)
        else:
            self._names.name_results(call, op.name, result, found)
        self._room -= len(call.outputs)
        self.log.calls.append(call)

    def _end_pass(self, call: Call, leaves: list[torch.Tensor], result: Any) -> None:
        pairs = []
        for leaf, gradient in zip(leaves, result or [leaf.grad if leaf.is_leaf else None for leaf in leaves]):
            view = self._memory.view_of(leaf)
            if gradient is not None and view and (found := self._memory.view_of(gradient)):
                name = self._names.of_input(leaf, view, False) or "leaf"
                pairs.append((Operand(name, view), Operand(f"{name}.grad", found)))
        pairs.sort(key=lambda pair: pair[0].view.contents.storage)  # As the forward pass met them.
        call.inputs += [leaf for leaf, _ in pairs]
        call.outputs = [gradient for _, gradient in pairs]
        call.fields["arguments"] = []
        self._room -= 2 * len(pairs)
        self.log.calls += [call] if pairs else []

    def _note_stop(self, error: BaseException) -> None:
        described, failed = _described(error), self._last_failure
        trail = list(_walk(error.__traceback__))
        users = [place for place, each in enumerate(trail) if self._origins.of(each.tb_frame).author is Author.USER]
        last = trail[users[-1]] if users else None
        site = self.sources.site_of(last.tb_frame, last.tb_lasti, last.tb_lineno) if last else NOWHERE
        span = site.focus
        if failed is not None and failed.failure == {**described, "caught": True}:
            if failed not in self.log.calls[-1:]:
                self.log.unrecorded_calls -= failed not in self.log.calls
                self.log.calls[:] = [*(call for call in self.log.calls if call is not failed), failed]
            failed.failure = described
            span = span if span.end == failed.span.end else failed.span
        elif last is not None and isinstance(error, Exception):
            frames = [each.tb_frame for each in trail[users[-1] :]]
            frames = [each for each in frames if self._origins.of(each).author is not Author.RECORDER]
            if refusal := refusal_in(frames, site, described, self._memory):
                refusal.live = self.log.calls[-1].live if self.log.calls else []
                refusal.printed = self._output.byte_count
                self.log.calls.append(refusal)
        self.log.stop = {"kind": "raised", **described, "span": span._asdict()}

    # Without the mode, attention takes the same fused path as it does unrecorded.
    @contextlib.contextmanager
    def _stepping_aside(self) -> Iterator[None]:
        count = torch._C._len_torch_function_stack()
        is_on_top = count > 0 and torch._C._get_function_stack_at(count - 1) is self
        if is_on_top:
            torch._C._pop_torch_function_stack()
        try:
            yield
        finally:
            if is_on_top:
                torch._C._push_on_torch_function_stack(self)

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


class _Looking:
    """While the recorder looks at tensors no mode sees it, and no fault of its own reaches the program."""

    def __init__(self, log: Log, stack: Stack) -> None:
        self._log, self._stack, self._unobserved = log, stack, _unobserved()

    def __enter__(self) -> None:
        self._unobserved.__enter__()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        self._unobserved.__exit__(None, None, None)
        if isinstance(error, Exception):
            line = self._stack.open[-1].site.span.line if self._stack.open else 0
            self._log.remark("missed", line, text=type(error).__name__)
        return isinstance(error, Exception)


def _described(error: BaseException) -> Json:
    return {"type": type(error).__name__, "message": without_folders(str(error)[:LONGEST_MESSAGE])}


def _walk(traceback: TracebackType | None) -> Iterator[TracebackType]:
    while traceback is not None:
        yield traceback
        traceback = traceback.tb_next


# `x[0] += 1` ends by assigning the view to itself.
def _assigns_to_itself(call: Call) -> bool:
    return len(call.inputs) > 1 and call.inputs[-1].view.contents is call.inputs[0].view.contents


def _layer_fields(layer: nn.Module, arguments: Arguments) -> Json:
    kind = _wholes.layer_kind(layer)
    assert kind is not None
    return {
        "settings": arguments.named(_wholes.settings_of(layer, kind)),
        "state": arguments.named((*layer.named_parameters(remove_duplicate=False), *layer.named_buffers())),
        "training": layer.training,
    }


def _autocast_fields() -> list[str]:
    for device in ("cuda", "cpu"):
        if torch.is_autocast_enabled(device):
            return [device, str(torch.get_autocast_dtype(device)).removeprefix("torch.")]
    return []
