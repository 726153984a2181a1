"""Hands the calls of some of PyTorch's functions to the recorders of the calling thread.

Programs import them by name before a recording starts, so replacing the name would not do. While any recording runs,
each function gets other code instead.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any, Protocol

import torch

_SCRIPTED = (torch._C.ScriptFunction, torch._C.ScriptMethod)


class Listener(Protocol):
    def take_over(self, function: Callable[..., Any], run: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Calls `run`, which does the work of `function`."""


_guard = threading.Lock()
_listeners: list[tuple[int, Listener]] = []  # With their threads.
_originals: dict[FunctionType, FunctionType] = {}
_scripted_calls: dict[Any, Callable[..., Any]] = {}


def _forwarder(*args: Any, _stridescope_original: Any, **kwargs: Any) -> Any:
    # It runs with the globals of PyTorch's module, and so can name nothing of this one.
    return _stridescope_original(*args, **kwargs)


def _hand_over(function: Callable[..., Any], original: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    run: Callable[..., Any] = original
    if not torch.compiler.is_compiling():
        for thread, listener in _listeners:
            if thread == threading.get_ident():
                run = functools.partial(listener.take_over, function, run)
    return run(*args, **kwargs)


def _divert(function: Any) -> None:
    if not isinstance(function, FunctionType) or function.__closure__ or hasattr(function, "__wrapped__"):
        return
    original = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__, original.__annotations__ = function.__kwdefaults__, function.__annotations__
    _originals[function] = original
    function.__kwdefaults__ = {
        **(function.__kwdefaults__ or {}),
        "_stridescope_original": functools.partial(_hand_over, function, original),
    }
    function.__code__ = _forwarder.__code__
    vars(function)["__wrapped__"] = original  # For inspect, and so for TorchScript.


def _divert_scripted(kind: Any) -> None:
    original = _scripted_calls[kind] = vars(kind)["__call__"]

    def __call__(*args: Any, **kwargs: Any) -> Any:
        return _hand_over(__call__, original.__get__(None, kind), *args, **kwargs)

    kind.__call__ = __call__


def listen(listener: Listener, functions: Iterable[object]) -> None:
    """Calls of scripted code are handed over too, as `__call__`."""
    with _guard:
        for function in functions:
            _divert(function)
        for kind in () if _listeners else _SCRIPTED:
            _divert_scripted(kind)
        _listeners.append((threading.get_ident(), listener))


def stop_listening(listener: Listener) -> None:
    with _guard:
        _listeners[:] = [entry for entry in _listeners if entry[1] is not listener]
        while _originals and not _listeners:
            function, original = _originals.popitem()
            function.__code__, function.__kwdefaults__ = original.__code__, original.__kwdefaults__
            del vars(function)["__wrapped__"]
        while _scripted_calls and not _listeners:
            kind, call = _scripted_calls.popitem()
            kind.__call__ = call
