"""What programs use: record, show and the Run that they give."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any, Protocol, TypeVar, cast, overload

import torch
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence

from . import _pages
from ._file import file_of
from ._frames import hide_own_frames
from ._log import Log
from ._notes import Notes
from ._ops import Op
from ._recorder import Recorder

LARGEST_SHOWN_BYTES = 1 << 20
ENDINGS = (".strides", ".html")

_Result = TypeVar("_Result", covariant=True)


class Recorded(Protocol[_Result]):
    """A decorated function. `run` is the recording of its latest call."""

    run: Run

    def __call__(self, *args: Any, **kwargs: Any) -> _Result: ...


class Run:
    """A recording. As the last line of a notebook's cell, it plays there."""

    def __init__(self, *, values: bool = True) -> None:
        self._log = Log(values)
        self._recorder: Recorder | None = None

    def __enter__(self) -> Run:
        frame = sys._getframe(1)
        self._start(frame, frame.f_code.co_filename)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._finish(sys._getframe(1), error)

    def __call__(self, function: Callable[..., _Result]) -> Recorded[_Result]:
        """Decorates a function, so that each call of it is recorded afresh."""

        @functools.wraps(function)
        def recorded(*args: Any, **kwargs: Any) -> _Result:
            if self._recorder is not None:
                return function(*args, **kwargs)
            code = getattr(function, "__code__", None)
            return self._call(lambda: function(*args, **kwargs), code.co_filename if code else "")

        vars(recorded)["run"] = self
        return cast("Recorded[_Result]", recorded)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes a .strides file, or an .html page that plays it anywhere. Either holds source text and data."""
        target = Path(path)
        if target.suffix not in ENDINGS:
            raise ValueError(f"{target} must end in .strides or .html")
        recording = file_of(self._finished_log())
        target.write_bytes(_pages.page_of(recording).encode() if target.suffix == ".html" else recording)
        print(f"stridescope: saved {target}. {_pages.what_it_holds(self._log)}", file=sys.stderr)
        return target

    def __repr__(self) -> str:
        count, stop = len(self._log.calls), self._log.stop
        ending = f", ending in {stop['type']}" if stop else ""
        return f"<stridescope.Run of {count} call{'' if count == 1 else 's'}{ending}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return {"text/plain": repr(self), **_pages.notebook_output(self._finished_log())}

    def _finished_log(self) -> Log:
        if self._recorder is not None:
            raise RuntimeError("this run is still being recorded; use it after its `with` block")
        return self._log

    def _call(self, work: Callable[[], _Result], user_file: str, shows_file: bool = False) -> _Result:
        self._start(sys._getframe(), user_file, shows_file)
        try:
            result = work()
        except BaseException as error:
            self._finish(sys._getframe(), error)
            raise
        self._finish(sys._getframe(), None)
        return result

    def _start(self, frame: FrameType, user_file: str, shows_file: bool = False) -> None:
        if self._recorder is not None:
            raise RuntimeError("this run is already being recorded")
        recorder = Recorder(self._log.has_values, user_file)
        if shows_file:
            recorder.notes.sources.include(user_file)
        recorder.start(frame)
        self._recorder, self._log = recorder, recorder.notes.log

    def _finish(self, frame: FrameType, error: BaseException | None) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder is not None:
            recorder.finish(frame, error)
        if error is not None:
            hide_own_frames(error)


@overload
def record(*, values: bool = True) -> Run: ...
@overload
def record(function: Callable[..., _Result], /, *, values: bool = True) -> Recorded[_Result]: ...
def record(function: Callable[..., _Result] | None = None, /, *, values: bool = True) -> Run | Recorded[_Result]:
    """Records the calls of PyTorch in a `with` block, or in the function that it decorates.

    With `values=False` it keeps only shapes, strides and lengths, and none of what is printed.
    """
    if function is not None and not callable(function):
        raise TypeError("record() takes a function or nothing; to write a file, call save() on what it gives")
    run = Run(values=values)
    return run if function is None else run(function)


def show(value: torch.Tensor | PackedSequence, /, *, values: bool = True) -> Run:
    """One tensor as a view of its storage, or a PackedSequence beside the padded batch that it stands for."""
    if isinstance(value, torch.Tensor) and (value.layout is not torch.strided or value.is_nested):
        raise TypeError("show() needs a tensor with strides, not a sparse or a nested one")
    if not isinstance(value, (torch.Tensor, PackedSequence)):
        raise TypeError(f"show() takes a tensor or a PackedSequence, not {type(value).__name__}")
    frame = sys._getframe(1)
    notes = Notes(values, frame.f_code.co_filename, LARGEST_SHOWN_BYTES)
    with torch.no_grad(), torch._C.DisableTorchFunction():
        if isinstance(value, PackedSequence):
            op = Op("torch.nn.utils.rnn", "pad_packed_sequence")
            notes.note_alone(op, (value,), frame, pad_packed_sequence(value), "padded")
        else:
            storage = value.detach().as_strided([value.untyped_storage().nbytes() // value.element_size()], [1], 0)
            layout = (storage, tuple(value.shape), value.stride(), value.storage_offset())
            notes.note_alone(Op("Tensor", "as_strided"), layout, frame, value, "tensor")
    run = Run(values=values)
    run._log = notes.log
    return run
