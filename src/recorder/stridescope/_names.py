"""What the program calls its tensors: the variable that holds one, else the code that made it."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator
from types import FrameType
from typing import Any

import torch

from ._frames import Author, variables_of
from ._log import Call, Operand, View
from ._memory import Memory
from ._sources import Making
from ._stack import Activation, Stack

MOST_LIVE = 48
MOST_LIVE_IN_A_LIST = 8

_HOLDERS = (torch.Tensor, list, tuple, dict)


def tensors_in(value: object, most: int | None = None, levels: int = 2) -> Iterator[tuple[str, torch.Tensor]]:
    """Each with its path, such as "[0]" or ".data". Types are asked, since a proxy may run code for isinstance."""
    if issubclass(type(value), torch.Tensor):
        assert isinstance(value, torch.Tensor)
        yield ".re_im" if value.dtype.is_complex else "", value
    elif levels > 0 and issubclass(type(value), (list, tuple)):
        assert isinstance(value, (list, tuple))
        fields: tuple[str, ...] = getattr(type(value), "_fields", getattr(type(value), "__match_args__", ()))
        for place, item in enumerate(itertools.islice(value, most)):
            if issubclass(type(item), _HOLDERS):
                step = f".{fields[place]}" if place < len(fields) else f"[{place}]"
                yield from ((step + path, tensor) for path, tensor in tensors_in(item, most, levels - 1))


def held_by(value: Any) -> Iterator[tuple[str, torch.Tensor]]:
    if not issubclass(type(value), dict):
        return tensors_in(value, MOST_LIVE_IN_A_LIST)
    entries = itertools.islice(dict.items(value), MOST_LIVE_IN_A_LIST)
    return ((f"['{key}']", item) for key, item in entries if type(key) is str and issubclass(type(item), torch.Tensor))


def _assigned_names(target: ast.expr | None, value: object) -> Iterator[tuple[int, str]]:
    if isinstance(target, (ast.Name, ast.Attribute)):
        name = ast.unparse(target)
        yield from ((id(tensor), name + path) for path, tensor in tensors_in(value))
    elif isinstance(target, (ast.Tuple, ast.List)) and isinstance(value, (tuple, list)):
        for part, item in zip(target.elts, value):
            if isinstance(part, ast.Starred):
                return
            yield from _assigned_names(part, item)


class Names:
    def __init__(self, memory: Memory, stack: Stack) -> None:
        self._memory, self._stack = memory, stack
        self.makings: list[Call] = []  # Calls that no mode sees, found by their results. The recorder takes them.
        self._made: dict[tuple[object, ...], Operand] = {}
        # Results that no variable has named yet: the id of each, and the serial of the newest frame when it was made.
        self._unnamed: dict[tuple[object, ...], tuple[int, int]] = {}
        self._last: tuple[Call, Activation] | None = None
        self._speaker: Activation | None = None  # The innermost frame whose variables give names.
        self._user: Activation | None = None
        # The call's result is that of the user's expression. Otherwise the variables will tell which call gave that.
        self._is_direct = False

    def look_around(self, frames: list[FrameType]) -> list[Operand]:
        """Reads the variables of the frames that have moved, and gives the tensors that the user's hold."""
        self._speaker = self._user = None
        is_inner = False
        for activation, frame in zip(self._stack.open, frames):
            author = activation.origin.author
            in_library_model = author is Author.LIBRARY and activation.module and activation.module.is_library
            if author is Author.USER:
                self._user, is_inner = activation, False
            elif activation.origin.is_utility or (author is Author.LIBRARY and not in_library_model):
                is_inner = True
            if author is Author.USER or in_library_model:
                self._speaker = activation
                if activation.held is None:
                    self._read(activation, frame)
        user, module = self._user, self._stack.open[-1].module if self._stack.open else None
        around = module.outer if module and module.is_leaf else module
        is_near = user is not None and (module is user.module or around is user.module)
        self._is_direct = is_near and self._speaker is user and not is_inner
        return user.live if user else []

    def _read(self, activation: Activation, frame: FrameType) -> None:
        variables, is_users = variables_of(frame), activation.origin.author is Author.USER
        named = list(variables.items())
        if is_users and variables is not frame.f_globals:
            named += [entry for entry in list(frame.f_globals.items()) if entry[0] not in variables]
        held: dict[int, str] = {}
        live: list[Operand] = []
        for name, value in named:
            # A notebook keeps its outputs in `_1` and `Out`.
            if not issubclass(type(value), _HOLDERS) or name[:1] in "_." or name in ("In", "Out"):
                continue
            for path, tensor in held_by(value):
                if id(tensor) not in held or (name in activation.site.words and is_users):
                    held[id(tensor)] = name + path
                view = self._memory.known_view_of(tensor) if len(live) < MOST_LIVE else None
                if view is None and len(live) < MOST_LIVE and is_users and not path and name in activation.site.makings:
                    view = self._note_making(activation.site.makings[name], name, tensor, activation)
                if view is not None:
                    live.append(Operand(name + path, view))
                    self._name_result(live[-1], id(tensor), activation)
        activation.held, activation.live = held, live
        if self._last is not None and self._last[1] is activation:
            self._last[0].live = live
            self._last = None

    def _note_making(self, making: Making, name: str, tensor: torch.Tensor, activation: Activation) -> View | None:
        view = self._memory.view_of(tensor)
        if view is not None:
            if not making.has_data:
                self._memory.forget_values(tensor)
            is_in_loop = activation.loops and activation.loops[-1].loop.line <= making.span.line
            scope = activation.scope if is_in_loop else activation.base
            made = self._made[view.key()] = Operand(name, view)
            self.makings.append(Call({"name": making.op}, [], making.span, scope, [], 0, [made]))
        return view

    def note_made_operands(self, args: tuple[object, ...]) -> None:
        user = self._user
        if user is None or not user.site.made_operands or not self._is_direct:
            return
        unheld = (each for each in args if isinstance(each, torch.Tensor) and id(each) not in (user.held or {}))
        strangers = [each for each in unheld if not each.requires_grad and self._memory.known_view_of(each) is None]
        if len(strangers) == len(user.site.made_operands):
            for making, tensor in zip(user.site.made_operands, strangers):
                self._note_making(making, f"{making.op}(...)", tensor, user)

    # A parameter is no name for the argument that it was given.
    def _name_result(self, variable: Operand, identity: int, activation: Activation) -> None:
        key = variable.view.key()
        result, serial = self._unnamed.get(key, (0, 0))
        if result == identity and serial >= activation.serial:
            del self._unnamed[key]
            self._made[key].name = variable.name

    def of_input(self, tensor: torch.Tensor, view: View, is_receiver: bool) -> str:
        """Empty if the op's own name for the parameter has to serve."""
        speaker, innermost = self._speaker, self._stack.open[-1]
        held = speaker.held.get(id(tensor)) if speaker and speaker.held else None
        if held and speaker is self._user:
            return held
        module = innermost.module
        while module is not None:
            if (member := module.members.get(id(tensor))) is not None:
                name = f"{module.path}.{member}" if module.path else member
                self._made[view.key()] = Operand(name, view)
                return name
            module = module.outer
        made = self._made.get(view.key())
        is_spelt_out = is_receiver and self._is_direct and self._user and self._user.module is innermost.module
        return held or (made.name if made else innermost.site.receiver if is_spelt_out else "")

    def name_results(self, call: Call, op: str, result: object, found: list[tuple[str, torch.Tensor]]) -> None:
        site = self._stack.open[-1].site
        label = (self._is_direct and site.label) or f"{op.strip('_')}(...)"
        if found[0][0].startswith(".") and " " in label.partition("(")[0].partition("[")[0]:
            label = f"({label})"
        assigned = dict(_assigned_names(site.target, result)) if self._is_direct else {}
        for output, (path, tensor) in zip(call.outputs, found):
            key = output.view.key()
            self._made[key] = output
            output.name = assigned.get(id(tensor), label + path)
            if id(tensor) in assigned:
                self._unnamed.pop(key, None)
            else:
                self._unnamed[key] = (id(tensor), self._stack.serial)
        self._await_variables(call)
        names = set(assigned.values())
        if names:  # In case its frame makes no further call.
            call.live = [each for each in call.live if each.name not in names]
            call.live += [output for output in call.outputs if output.name in names][:MOST_LIVE_IN_A_LIST]

    def name_written(self, call: Call, is_restrided: bool) -> None:
        names = {each.view.key(): each.name for each in call.inputs}
        for output in call.outputs:
            output.name = (call.inputs[0].name if is_restrided else names.get(output.view.key())) or "out"
        self._await_variables(call)

    def _await_variables(self, call: Call) -> None:
        """A step shows the variables as they are once its assignment is done."""
        self._last = (call, self._user) if self._user else None
