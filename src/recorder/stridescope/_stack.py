"""The modules, functions and loops that a call is in, read from Python's stack. No frame is ever kept."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any

from torch import nn

from ._frames import Author, Origin, Origins, variables_of
from ._log import Json, Log, Operand, Scope
from ._modules import dotted, members_of, parts_of
from ._sources import COMPREHENSION_NAMES, NOWHERE, Loop, Site, Sources

# Outside a model, a loop is recorded until it has had so many passes and so many calls.
FEWEST_PASSES = 2
MOST_CALLS_OF_A_LOOP = 2000

_COMPILED_CALLER = os.path.join("_dynamo", "eval_frame.py")


def _seen(*_: object) -> None:
    """As a frame's `f_trace` it does nothing, and tells that frame from a later one at the same address."""


@dataclass
class _OpenLoop:
    loop: Loop
    id: int
    first_call: int
    values: tuple[object, ...]  # Of its variables. They tell which of several loops has gone on.
    is_outside: bool  # It began before the recording.
    iteration: int = 0
    is_cut: bool = False
    scope: Scope | None = None


@dataclass
class OpenModule:
    path: str  # From the program's name for the outermost one.
    paths: Mapping[int, str]  # Of all modules in the outermost one, by their ids.
    holder: str
    members: dict[int, str]  # The names of its own parameters and buffers, by their ids.
    is_library: bool
    is_leaf: bool
    outer: OpenModule | None


class Activation:
    """What is known of one frame."""

    def __init__(self, frame: FrameType, origin: Origin, caller: Activation | None, serial: int) -> None:
        self.address, self.origin, self.serial = id(frame), origin, serial
        self.instruction = -1
        self.looped_instruction = -1  # The same, but for the calls that fetch an open loop's next item.
        self.site: Site = caller.site if caller else NOWHERE  # In a library, the user's call that led there.
        self.base: Scope | None = caller.scope if caller else None
        self.scope: Scope | None = self.base  # With its loops.
        self.module: OpenModule | None = caller.module if caller else None
        self.is_cut: bool = caller.is_cut if caller else False
        self.is_in_cut_loop = self.is_cut
        self.loops: list[_OpenLoop] = []
        # See _names.py.
        self.held: dict[int, str] | None = None
        self.live: list[Operand] = []
        self.given: list[Json] | None = None  # See _returns.py.


# Is told of each module and function whose scope is entered.
OnScope = Callable[[Activation, FrameType], None]


class Stack:
    def __init__(self, log: Log, sources: Sources, origins: Origins, on_scope: OnScope) -> None:
        self._log, self._sources, self._origins, self._on_scope = log, sources, origins, on_scope
        self.open: list[Activation] = []
        self.serial = 0
        self._parameter_counts: weakref.WeakKeyDictionary[nn.Module, int] = weakref.WeakKeyDictionary()

    def begin_at(self, frame: FrameType) -> None:
        """What is open now is no part of the recording."""
        for each in _frames_down_to(frame):
            outer = self._push(each)
            outer.instruction, outer.held = each.f_lasti, {}
        if self.open[-1].origin.author is Author.USER:
            site = self.open[-1].site = self._sources.site_of(frame, frame.f_lasti, frame.f_lineno)
            self.open[-1].loops = [_OpenLoop(loop, 0, 0, (), is_outside=True) for loop in site.loops]

    def follow(self, frame: FrameType, moves: bool = True) -> list[FrameType]:
        """Brings `open` up to date for a call that `frame` is making, and gives the frames that it stands for."""
        frames = _frames_down_to(frame)
        kept = 0
        for known, each in zip(self.open, frames):
            if known.address != id(each) or known.origin.code is not each.f_code or each.f_trace is None:
                break
            kept += 1
            if known.instruction != each.f_lasti:
                break
        del self.open[kept:]
        if not moves:  # The recording is over, and only the variables are of interest.
            for known in self.open[-1:]:
                known.held = None
            return frames
        if kept:
            self._move(self.open[-1], frames[kept - 1])
        for place in range(kept, len(frames)):
            self._enter(self._push(frames[place]), frames, place)
        return frames

    def enter_layer(self, layer: nn.Module, frames: list[FrameType]) -> None:
        """For a layer whose forward is the call itself."""
        self._enter_module(self.open[-1], layer, frames, is_library=True)
        assert self.open[-1].module is not None
        self.open[-1].module.is_leaf = True

    def next_serial(self) -> int:
        self.serial += 1
        return self.serial

    def _push(self, frame: FrameType) -> Activation:
        if frame.f_trace is None:
            frame.f_trace = _seen
        caller = self.open[-1] if self.open else None
        self.open.append(Activation(frame, self._origins.of(frame), caller, self.next_serial()))
        return self.open[-1]

    def _enter(self, entered: Activation, frames: list[FrameType], place: int) -> None:
        code, author = entered.origin.code, entered.origin.author
        if code.co_filename.endswith(_COMPILED_CALLER) and "Disable" not in getattr(code, "co_qualname", ""):
            self._log.remark("uncompiled")
        is_method = code.co_name == "forward" and code.co_argcount > 0
        receiver = variables_of(frames[place]).get(code.co_varnames[0]) if is_method else None
        if isinstance(receiver, nn.Module):
            self._enter_module(entered, receiver, frames[:place], is_library=author is not Author.USER)
        elif author is Author.USER and code.co_name not in ("<module>", "<genexpr>", *COMPREHENSION_NAMES):
            name = getattr(code, "co_qualname", code.co_name)
            self._open_scope(entered, {"kind": "function", "name": name})
        if entered.base is not None and entered.base.fields["id"] == entered.serial and not entered.is_cut:
            self._on_scope(entered, frames[place])
        self._move(entered, frames[place])

    def _open_scope(self, entered: Activation, fields: Json) -> None:
        fields.update(id=entered.serial, line=entered.site.span.line)
        entered.base = entered.scope = Scope(entered.base, fields)

    def _enter_module(self, entered: Activation, module: nn.Module, callers: list[FrameType], is_library: bool) -> None:
        outer, kind = entered.module, type(module).__name__
        paths = outer.paths if outer else {id(part): path for path, part in reversed(list(parts_of(module)))}
        holder = outer.holder if outer else self.variable_holding(module, callers, entered.site)
        path = paths.get(id(module))
        members = {id(member): name for name, member in (*module._parameters.items(), *module._buffers.items())}
        whole_path = "" if path is None else dotted(holder, path)
        entered.module = OpenModule(whole_path, paths, holder, members, is_library, not module._modules, outer)
        name = f"{kind}.forward"
        self._open_scope(
            entered,
            {
                "kind": "module",
                "name": name if is_library else getattr(entered.origin.code, "co_qualname", name),
                "path": path or "",
                "type": kind,
                "holder": "" if outer else holder,
                "parameters": self._parameter_count(module),
                "library": is_library,
            },
        )

    def variable_holding(self, value: object, callers: list[FrameType], site: Site) -> str:
        for frame in reversed(callers):
            if self._origins.of(frame).author is Author.USER:
                variables = {**frame.f_globals, **variables_of(frame)}
                return next((word for word in site.words if variables.get(word) is value and word != "self"), "")
        return ""

    def member_names(self, frames: list[FrameType]) -> dict[int, str]:
        """Of the parameters of the modules that the user's variables hold, by their ids. The largest module wins."""
        users = self._origins.from_last_users(frames)
        variables = {**users[0].f_globals, **variables_of(users[0])} if users else {}
        modules = [(name, held) for name, held in variables.items() if issubclass(type(held), nn.Module)]
        modules.sort(key=lambda entry: self._parameter_count(entry[1]))
        return {id(each): dotted(name, path) for name, held in modules for path, each in members_of(held)}

    def _parameter_count(self, module: nn.Module) -> int:
        def counted() -> int:
            distinct = {id(each): each for _, each in members_of(module, with_buffers=False)}.values()
            return sum(each.numel() for each in distinct if not isinstance(each, nn.UninitializedParameter))

        if not isinstance(module, Hashable):
            return counted()
        if module not in self._parameter_counts:
            self._parameter_counts[module] = counted()
        return self._parameter_counts[module]

    # The frame has begun another call.
    def _move(self, moved: Activation, frame: FrameType) -> None:
        moved.instruction, moved.held = frame.f_lasti, None
        if moved.origin.author is not Author.USER:
            return
        moved.site = self._sources.site_of(frame, frame.f_lasti, frame.f_lineno)
        if moved.site.loops or moved.loops:
            self._follow_loops(moved, variables_of(frame))

    def _follow_loops(self, moved: Activation, variables: Mapping[str, Any]) -> None:
        loops, still_open = moved.site.loops, moved.loops
        values = [tuple(_token(variables.get(name)) for name in loop.variables) for loop in loops]
        common = 0
        while common < min(len(loops), len(still_open)) and still_open[common].loop is loops[common]:
            common += 1
        is_fetching = common == len(loops) < len(still_open) and still_open[common].loop is moved.site.head
        if is_fetching and all(each.values == now for each, now in zip(still_open, values)):
            return
        del still_open[common:]
        before, moved.looped_instruction = moved.looped_instruction, moved.instruction
        gone_on = _loop_that_went_on(still_open, values, moved.instruction - before)
        if gone_on is not None:
            del still_open[gone_on + 1 :]
            self._begin_pass(still_open[gone_on], moved)
        for place in range(len(still_open), len(loops)):
            still_open.append(_OpenLoop(loops[place], self.next_serial(), len(self._log.calls), (), is_outside=False))
        moved.scope = moved.base
        for each, now in zip(still_open, values):
            each.values = now
            if not each.is_outside:
                fields = {"kind": "loop", "id": each.id, "iteration": each.iteration, "line": each.loop.line}
                moved.scope = each.scope = each.scope or Scope(moved.scope, fields)
        moved.is_cut = moved.is_in_cut_loop or any(each.is_cut for each in still_open)

    def _begin_pass(self, begun: _OpenLoop, moved: Activation) -> None:
        begun.iteration += 1
        begun.scope = None
        is_long = begun.iteration >= FEWEST_PASSES and len(self._log.calls) - begun.first_call >= MOST_CALLS_OF_A_LOOP
        if is_long and moved.module is None and not begun.is_cut:
            begun.is_cut = True
            self._log.remark("loop", begun.loop.line, begun.iteration)


def _token(value: object) -> object:
    return value if type(value) in (int, str) else (id(value),)


def _loop_that_went_on(loops: list[_OpenLoop], values: list[tuple[object, ...]], advance: int) -> int | None:
    if advance > 0 or not loops:
        # A body may assign to its loop's variables, but seldom to a counter.
        counters = ((place, zip(each.values, values[place])) for place, each in enumerate(loops))
        changed = (place for place, pairs in counters if any(type(a) is type(b) is int and a != b for a, b in pairs))
    else:
        changed = (place for place, each in enumerate(loops) if each.values != values[place])
    first = next((place for place in changed if not loops[place].is_outside), None)
    if first is not None or advance > 0 or not loops or loops[-1].is_outside:
        return first
    # One instruction, such as sum(tensors), can make several calls.
    has_counter = any(type(value) is int for value in loops[-1].values)
    return None if advance == 0 and has_counter else len(loops) - 1


def _frames_down_to(innermost: FrameType) -> list[FrameType]:
    frames = []
    frame: FrameType | None = innermost
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    frames.reverse()
    return frames
