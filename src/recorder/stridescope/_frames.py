"""Whose code a frame runs, and reading its variables without a trace."""

from __future__ import annotations

import enum
import functools
import inspect
import os
import site
import sys
import sysconfig
from collections.abc import Mapping
from types import CodeType, FrameType
from typing import Any, NamedTuple

import torch


class Author(enum.Enum):
    USER = enum.auto()
    TORCH = enum.auto()
    LIBRARY = enum.auto()
    RECORDER = enum.auto()


# As in a pasted program, what a library does to set up, save, print or optimize is no step.
_QUIET_MODULES = (
    "copy.",
    "safetensors.",
    "torch._tensor_str.",
    "torch._utils.",
    "torch.amp.grad_scaler.",
    "torch.nn.init.",
    "torch.nn.parameter.",
    "torch.nn.utils.clip_grad.",
    "torch.optim.",
    "torch.random.",
    "torch.serialization.",
    "torch.storage.",
    "torch.testing.",
    "torch.utils.data.dataset.",
    "torch.utils.data.sampler.",
)
_QUIET_FUNCTIONS = {
    "<module>",
    "__init__",
    "__repr__",
    "__setstate__",
    "_apply",
    "_fill_padding_idx_with_zero",
    "_init_weights",
    "_load_from_state_dict",
    "_reset_parameters",
    "flatten_parameters",
    "from_pretrained",
    "init_weights",
    "reset_parameters",
    "reset_running_stats",
    "state_dict",
}
_QUIET_IN_TORCH = {
    "__iter__",
    "__new__",
    "_canonical_mask",
    "_checkpoint_without_reentrant_generator",
    "_checkpoint_without_reentrant_generator_impl",
    "_detect_is_causal_mask",
    "detach_variable",
    "get_default_device",
    "pack_hook",
}
# Their own calls are no steps, but those of the functions and layers that they are given are.
_BOOKKEEPERS = ("torch.autograd.functional.", "torch.autograd.gradcheck.")
_ENCODER_CODE = torch.nn.TransformerEncoder.forward.__code__


class Origin(NamedTuple):
    code: CodeType  # Held, so that its id stays its own.
    author: Author
    is_quiet: bool
    keeps_books: bool
    is_utility: bool  # What it returns is seldom what its last call gave.


@functools.cache
def installed_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    return tuple(os.path.join(folder, "") for folder in [*folders, *site.getsitepackages()])


class Origins:
    def __init__(self, user_file: str) -> None:
        """The file that asked for the recording is the user's, even if it is installed."""
        self._user_file = user_file
        self._known: dict[int, Origin] = {}

    def of(self, frame: FrameType) -> Origin:
        origin = self._known.get(id(frame.f_code))
        if origin is None:
            code, module = frame.f_code, f"{frame.f_globals.get('__name__')}."
            author = self._author(code.co_filename, module)
            is_set_up = code.co_name in _QUIET_FUNCTIONS
            is_aside = author is Author.TORCH and code.co_name in _QUIET_IN_TORCH
            is_others = author in (Author.TORCH, Author.LIBRARY)
            is_quiet = is_others and (module.startswith(_QUIET_MODULES) or is_set_up or is_aside)
            keeps_books = (
                module.startswith(_BOOKKEEPERS) or code is _ENCODER_CODE or code.co_name == "_engine_run_backward"
            )
            is_utility = is_others and module.startswith(("torch.utils._pytree.", "torch.utils.data."))
            origin = self._known[id(code)] = Origin(code, author, is_quiet, keeps_books, is_utility)
        return origin

    def is_quiet(self, frame: FrameType | None) -> bool:
        is_called_back = False
        while frame is not None and (origin := self.of(frame)).author is not Author.USER:
            if origin.is_quiet or (origin.keeps_books and not is_called_back):
                return True
            if origin.code.co_name == "_worker_loop":  # The frames outside it are those that forked it.
                break
            is_called_back |= origin.author is Author.LIBRARY or origin.code.co_name in ("_call_impl", "backward")
            frame = frame.f_back
        return False

    def is_users_own_call(self, frame: FrameType | None) -> bool:
        """`frame` is inside a diverted function."""
        while frame is not None and frame.f_code.co_name != "_forwarder":
            frame = frame.f_back
        return frame is not None and frame.f_back is not None and self.of(frame.f_back).author is Author.USER

    def from_last_users(self, frames: list[FrameType]) -> list[FrameType]:
        """The user's innermost frame and those inside it, but for the recorder's. Empty if none is the user's."""
        users = [place for place, each in enumerate(frames) if self.of(each).author is Author.USER]
        return [each for each in frames[users[-1] :] if self.of(each).author is not Author.RECORDER] if users else []

    def _author(self, path: str, module: str) -> Author:
        if os.path.dirname(path) == os.path.dirname(__file__):
            return Author.RECORDER
        if path == self._user_file:
            return Author.USER
        if module.startswith("torch."):
            return Author.TORCH
        is_installed = path.startswith(installed_folders()) or "site-packages" in path or "dist-packages" in path
        is_generated = path.startswith("<") and module != "__main__."
        return Author.LIBRARY if is_installed or is_generated else Author.USER


def hide_own_frames(error: BaseException) -> None:
    """So that its traceback ends in the user's line, as it would unrecorded."""
    entries = []
    entry = error.__traceback__
    while entry is not None:
        if os.path.dirname(entry.tb_frame.f_code.co_filename) != os.path.dirname(__file__):
            entries.append(entry)
        entry = entry.tb_next
    for outer, inner in zip(entries, [*entries[1:], None]):
        outer.tb_next = inner
    error.__traceback__ = entries[0] if entries else None


def variables_of(frame: FrameType) -> Mapping[str, Any]:
    variables = frame.f_locals
    if sys.version_info >= (3, 13) or not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        return variables
    # Until 3.13 the frame keeps this dict, which would keep deleted tensors alive. It is emptied unless the program
    # holds it too, through locals(), or a debugger will write it back.
    is_only_ours = sys.getrefcount(variables) <= 3 and sys.gettrace() is None
    copied = dict(variables)
    code = frame.f_code
    for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars) if is_only_ours else ():
        variables.pop(name, None)
    return copied
