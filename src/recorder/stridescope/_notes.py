"""Turns calls, their results and their errors into the entries of a log."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import FrameType, TracebackType
from typing import Any

import torch
from torch.nn.utils.rnn import PackedSequence

from ._arguments import MOST_VALUES_OF_A_CALL, Arguments
from ._frames import Origins
from ._gradients import changed_tensor, gradients_of_pass, outputs_of_pass
from ._layers import layer_fields
from ._log import Call, Json, Log, Operand
from ._memory import ALWAYS_KEPT_BYTES, Memory
from ._names import Names, tensors_in
from ._ops import LAYERS, Op
from ._privacy import OutputCopy, without_folders
from ._refusals import refusal_in, refused_name
from ._returns import return_of, shapes_in
from ._sources import NOWHERE, Sources
from ._stack import Activation, OnScope, Stack

MOST_CALLS = 10_000
MOST_VALUES = 200_000  # Arguments, list items and results of all calls together.
LONGEST_MESSAGE = 20_000


class Notes:
    def __init__(
        self,
        has_values: bool,
        user_file: str,
        least_kept_bytes: int = ALWAYS_KEPT_BYTES,
        on_scope: OnScope = lambda *_: None,
    ) -> None:
        self.log = Log(has_values)
        self.sources = Sources()
        self.origins = Origins(user_file)
        self.memory = Memory(self.log, least_kept_bytes)
        self.stack = Stack(self.log, self.sources, self.origins, on_scope)
        self.output = OutputCopy()
        self.room = MOST_VALUES
        self.is_looking = False
        self.last_failure: tuple[Call, Json] | None = None  # With the error that the program got for it.
        self._names = Names(self.memory, self.stack)

    def start(self, frame: FrameType) -> None:
        self.stack.begin_at(frame)
        if self.log.has_values:
            self.output.start()

    def finish(self, frame: FrameType, error: BaseException | None) -> None:
        self.output.stop()
        with self.looking():
            is_clean_exit = isinstance(error, SystemExit) and not error.code
            if error is not None and not is_clean_exit:
                self._note_stop(error)
            self.look_around(self.stack.follow(frame, moves=False))
        self.log.source, self.log.printed = self.sources.text, "".join(self.output.pieces)

    def looking(self) -> _Looking:
        return _Looking(self)

    def admits_call(self) -> bool:
        is_kept = not self.stack.open[-1].is_cut and len(self.log.calls) < MOST_CALLS and self.room > 0
        self.log.unrecorded_calls += not is_kept
        return is_kept

    def look_around(self, frames: list[FrameType], args: tuple[Any, ...] = ()) -> list[Operand]:
        live = self._names.look_around(frames)
        self._names.note_made_operands(args)
        for making in sorted(self._names.makings, key=lambda call: call.span):
            making.live, making.printed = live, self.output.byte_count
            self.log.calls += [making] if self.log.stop is None else []
        self._names.makings.clear()
        return live

    def begun(self, op: Op, args: tuple[Any, ...], kwargs: Mapping[str, Any], frames: list[FrameType]) -> Call:
        fields: Json = {"owner": op.owner, "name": op.name}
        layer, innermost = None, self.stack.open[-1]
        if op.owner == LAYERS:
            layer, args = args[0], args[1:]
            self.stack.enter_layer(layer, frames)
            innermost.given = shapes_in((*args, *kwargs.values()))
        live = self.look_around(frames, (*args, *kwargs.values()))
        receiver = args[0] if op.owner == "Tensor" and args else None

        def describe(tensor: torch.Tensor, is_lengths: bool) -> Operand | None:
            view = self.memory.view_of(tensor, is_lengths=is_lengths)
            return view and Operand(self._names.of_input(tensor, view, tensor is receiver), view)

        arguments = Arguments(describe, () if self.log.has_values else op.kinds_of_data)
        lengths = op.place_of_lengths
        fields["arguments"] = [arguments.plain(arg, place == lengths) for place, arg in enumerate(args)]
        fields["keywords"] = arguments.named(entry for entry in kwargs.items() if not op.is_default(*entry))
        if layer is not None and (built := layer_fields(layer, arguments)):
            fields["layer"] = built
        elif layer is not None:
            fields["owner"] = ""
            self.log.remark("fused", innermost.site.span.line)
        if torch._C._is_any_autocast_enabled():
            fields["autocast"] = _autocast_fields()
        if arguments.lacks_input:
            fields["lacks_input"] = True
        self.room -= MOST_VALUES_OF_A_CALL - arguments.room
        return Call(fields, arguments.inputs, innermost.site.span, innermost.scope, live, self.output.byte_count)

    def end(self, call: Call, op: Op, target: object, result: object) -> None:
        if op.name == "__setitem__" and self.stack.open[-1].site.is_augmented and _assigns_to_itself(call):
            return
        found = list(tensors_in(result if target is None else target, MOST_VALUES_OF_A_CALL))
        packed = result[0] if op.owner == LAYERS and isinstance(result, tuple) else result
        lengths = {id(part) for part in packed[1:]} if isinstance(packed, PackedSequence) else set()
        lengths |= {id(found[-1][1])} if op.name == "pad_packed_sequence" else set()
        for _, tensor in found if target is not None and not op.picks_elements else ():
            self.memory.note_filled(tensor)
        views = [self.memory.view_of(tensor, target is not None, id(tensor) in lengths) for _, tensor in found]
        found = [entry for entry, view in zip(found, views) if view]
        call.outputs = [Operand("", view) for view in views if view]
        if not call.outputs:
            return
        first = found[0][1]
        if op.is_uninitialized:
            self.memory.forget_values(first)
        if target is not None and not first.is_inference():
            call.written_version = first._version
        if call.inputs and (target is not None or op.restrides):
            self._names.name_written(call, op.restrides)
        else:
            self._names.name_results(call, op.name, result, found)
        self.room -= len(call.outputs)
        self.log.calls.append(call)
        if op.owner == LAYERS:
            self.note_return(self.stack.open[-1], result)

    def fail(self, call: Call, error: BaseException, is_kept: bool) -> None:
        """One that is not kept may still turn out to end the run."""
        self.last_failure = (call, described(error))
        call.failure = {**self.last_failure[1], "caught": True}
        self.log.calls += [call] if is_kept else []

    def is_raised_by_user(self, error: BaseException) -> bool:
        """Whether it comes from a function of the program's that the call was running, such as a hook."""
        return bool(self.origins.from_last_users([each.tb_frame for each in _walk(error.__traceback__)]))

    def note_return(self, left: Activation, value: object) -> None:
        given, left.given = left.given, None
        if given is not None and len(self.log.returns) < 2 * MOST_CALLS:
            shapes = return_of(given, value, self.memory)
            self.log.returns.append({"scope": left.serial, "end_call": len(self.log.calls), **shapes})

    def note_made(
        self, op: Op, sources: tuple[torch.Tensor, ...], frame: FrameType, made: torch.Tensor, has_data: bool
    ) -> None:
        """For a call that is known only once it has run."""
        frames = self.stack.follow(frame)
        if self.admits_call():
            self.end(self.begun(op, sources, {}, frames), op, None, made)
            if not has_data:
                self.memory.forget_values(made)

    def note_alone(self, op: Op, args: tuple[Any, ...], frame: FrameType, result: object, result_name: str) -> None:
        """For `show`, which stands for one call that the program did not make."""
        self.stack.begin_at(frame)
        call = self.begun(op, args, {}, self.stack.follow(frame))
        self.end(call, op, None, result)
        held = self.stack.open[-1].held or {}
        for output, name in zip(call.outputs, (held.get(id(result), result_name), "lengths")):
            output.name = name
        if isinstance(result, torch.Tensor):
            call.inputs[0].name = "storage"
        call.live, self.log.source = list(call.outputs), self.sources.text

    def _begun_pass(self, op: Op, args: tuple[Any, ...], frames: list[FrameType]) -> Call:
        call = self.begun(op, tuple(outputs_of_pass(args)), {}, frames)
        call.fields["arguments"] = []
        return call

    def note_pass(
        self, op: Op, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType, outcome: object
    ) -> None:
        if isinstance(outcome, Exception):
            self._note_failed_pass(op, args, frame, outcome)
            return
        frames = self.stack.follow(frame)
        if not self.admits_call():
            return
        call, members, pairs = self._begun_pass(op, args, frames), self.stack.member_names(frames), []
        for leaf, gradient in gradients_of_pass(op.name, args, kwargs, outcome):
            if (view := self.memory.view_of(leaf)) and (found := self.memory.view_of(gradient)):
                name = members.get(id(leaf)) or self._names.of_input(leaf, view, False) or "leaf"
                pairs.append((Operand(name, view), Operand(f"{name}.grad", found)))
        pairs.sort(key=lambda pair: pair[0].view.contents.storage)  # As the forward pass met them.
        call.inputs += [leaf for leaf, _ in pairs]
        call.outputs = [gradient for _, gradient in pairs]
        self.room -= 2 * len(pairs)
        self.log.calls += [call] if pairs else []

    def _note_failed_pass(self, op: Op, args: tuple[Any, ...], frame: FrameType, error: Exception) -> None:
        if self.is_raised_by_user(error):
            return
        call = self._begun_pass(op, args, self.stack.follow(frame))
        changed = changed_tensor(outputs_of_pass(args), error)
        if changed is not None and (view := self.memory.known_view_of(changed)):
            writes = (each.outputs[0] for each in reversed(self.log.calls) if each.written_version == changed._version)
            call.inputs += [each for each in writes if each.view.contents.storage == view.contents.storage][:1]
        self.fail(call, error, self.admits_call())

    def note_refusal(self, frame: FrameType, name: str, error: Exception) -> None:
        frames = self.stack.follow(frame)
        innermost, inner = self.stack.open[-1], self.origins.from_last_users(frames)
        if inner and (call := refusal_in(inner, innermost.site, name, self.log.calls, self.memory)):
            call.scope, call.live, call.printed = innermost.scope, self.look_around(frames), self.output.byte_count
            self.fail(call, error, self.admits_call())

    def _note_stop(self, error: BaseException) -> None:
        ending, calls = described(error), self.log.calls
        trail = list(_walk(error.__traceback__))
        frames = self.origins.from_last_users([each.tb_frame for each in trail])
        last = next((each for each in reversed(trail) if each.tb_frame in frames[:1]), None)
        site = self.sources.site_of(last.tb_frame, last.tb_lasti, last.tb_lineno) if last else NOWHERE
        span = site.focus
        if self.last_failure is not None and self.last_failure[1] == ending:
            failed = self.last_failure[0]
            if failed not in calls[-1:]:
                self.log.unrecorded_calls -= failed not in calls
                calls[:] = [*(call for call in calls if call is not failed), failed]
            ending = failed.failure = {key: (failed.failure or ending)[key] for key in ending}
            span = span if span.end == failed.span.end else failed.span
        elif frames and isinstance(error, Exception):
            name = refused_name(str(error)) if isinstance(error, TypeError) else ""
            if refusal := refusal_in(frames, site, name, calls, self.memory):
                refusal.live, refusal.printed = calls[-1].live if calls else [], self.output.byte_count
                refusal.failure = ending
                calls.append(refusal)
        self.log.stop = {"kind": "raised", **ending, "span": span._asdict()}


class _Looking:
    """While the recorder looks at tensors no mode sees it, and no fault of its own reaches the program."""

    def __init__(self, notes: Notes) -> None:
        self._notes, self._was_looking, self._unobserved = notes, notes.is_looking, torch._C.DisableTorchFunction()

    def __enter__(self) -> None:
        self._notes.is_looking = True
        self._unobserved.__enter__()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        notes = self._notes
        self._unobserved.__exit__(None, None, None)
        notes.is_looking = self._was_looking
        if isinstance(error, Exception):
            line = notes.stack.open[-1].site.span.line if notes.stack.open else 0
            notes.log.remark("missed", line, text=type(error).__name__)
        return isinstance(error, Exception)


def described(error: BaseException) -> Json:
    return {"type": type(error).__name__, "message": without_folders(str(error)[:LONGEST_MESSAGE])}


def _walk(traceback: TracebackType | None) -> Iterator[TracebackType]:
    while traceback is not None:
        yield traceback
        traceback = traceback.tb_next


# `x[0] += 1` ends by assigning the view to itself.
def _assigns_to_itself(call: Call) -> bool:
    return len(call.inputs) > 1 and call.inputs[-1].view.contents is call.inputs[0].view.contents


def _autocast_fields() -> list[str]:
    for device in ("cuda", "cpu"):
        if torch.is_autocast_enabled(device):
            return [device, str(torch.get_autocast_dtype(device)).removeprefix("torch.")]
    return []
