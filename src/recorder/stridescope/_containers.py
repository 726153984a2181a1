"""Notes the calls that are about many tensors at once: on state dicts, files and trees."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any

from ._archives import archive_fields, is_readable
from ._nests import nest_call
from ._notes import Notes
from ._ops import Op
from ._states import loaded_listing, taken_listing


def _argument(args: tuple[Any, ...], kwargs: Mapping[str, Any], place: int, name: str) -> Any:
    return args[place] if len(args) > place else kwargs[name]


def _assigned_name(notes: Notes) -> str:
    return getattr(notes.stack.open[-1].site.target, "id", "")


def _variable_holding(notes: Notes, value: object, frames: list[FrameType]) -> str:
    return "" if value is None else notes.stack.variable_holding(value, frames, notes.stack.open[-1].site)


def note_state(
    notes: Notes, name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType, outcome: Any
) -> None:
    frames, module, is_taken = notes.stack.follow(frame), args[0], name == "state_dict"
    state = outcome if is_taken else _argument(args, kwargs, 1, "state_dict")
    is_kept, has_failed = notes.admits_call(), isinstance(outcome, Exception)
    if not isinstance(state, Mapping) or not (is_kept or has_failed):
        return
    call = notes.begun(Op("", name), (), {}, frames)
    listing = call.fields["listing"] = (
        taken_listing(module, state, kwargs.get("prefix", "")) if is_taken else loaded_listing(module, state, outcome)
    )
    listing["module"] = _variable_holding(notes, module, frames) or type(module).__name__
    listing["source"] = _assigned_name(notes) if is_taken else _variable_holding(notes, state, frames)
    notes.room -= len(listing["tensors"])
    if has_failed:
        notes.fail(call, outcome, is_kept)
    else:
        notes.log.calls.append(call)


def note_file(
    notes: Notes, name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], frame: FrameType, result: object
) -> None:
    frames, is_loading = notes.stack.follow(frame), name == "load"
    place = _argument(args, kwargs, 0 if is_loading else 1, "f")
    if not is_readable(place) or not notes.admits_call():
        return
    op = Op("", name)
    call = notes.begun(op, (), {}, frames)
    file = archive_fields(place, lambda data: notes.log.has_values and not notes.memory.holds_garbage(data))
    if file is not None:
        saved = None if is_loading else _argument(args, kwargs, 0, "obj")
        value_name = _assigned_name(notes) if is_loading else _variable_holding(notes, saved, frames)
        call.fields["file"] = {**file, "value_name": value_name}
        notes.room -= 2 * len(file["records"])
    notes.end(call, op, None, result)
    if file is not None and not call.outputs:
        notes.log.calls.append(call)


def note_nest(
    notes: Notes,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: Mapping[str, Any],
    frame: FrameType,
    outcome: Any,
) -> None:
    frames, has_failed = notes.stack.follow(frame), isinstance(outcome, Exception)
    if has_failed and notes.is_raised_by_user(outcome):
        return
    is_kept = notes.admits_call()
    nest = nest_call(function, args, kwargs, outcome, notes.log.has_values) if is_kept or has_failed else None
    if nest is None:
        return
    call = notes.begun(Op("", function.__name__), nest.arguments, {}, frames)
    call.fields["nest_names"] = [
        *(_variable_holding(notes, each, frames) for each in nest.subjects),
        _assigned_name(notes),
    ]
    if has_failed:
        notes.fail(call, outcome, is_kept)
    else:
        notes.log.calls.append(call)
