"""Functions that PyTorch writes in Python and that are one step each: the packing helpers, some layers, state dicts.

A mode sees only their insides. Programs import them by name before a recording starts, so replacing the name would not
do. While any recording runs, each function gets other code instead, which hands the call to that thread's recorders.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, Protocol

import torch
from torch import nn
from torch.nn.utils import rnn

_PACKING_HELPERS = (
    torch.nested.as_nested_tensor,
    torch.nested.narrow,
    torch.nested.nested_tensor,
    torch.nested.nested_tensor_from_jagged,
    rnn.invert_permutation,
    rnn.pack_padded_sequence,
    rnn.pack_sequence,
    rnn.pad_packed_sequence,
    rnn.pad_sequence,
    rnn.unpack_sequence,
    rnn.unpad_sequence,
)

STATE_METHODS = ("load_state_dict", "state_dict")

_CELL = "input_size hidden_size bias"
_RECURRENT = f"{_CELL} num_layers batch_first dropout bidirectional"
_NORM = "num_features eps momentum affine track_running_stats"
# The attributes from which the engine can build each layer again.
_SETTINGS: dict[type[nn.Module], str] = {
    nn.RNN: f"{_RECURRENT} nonlinearity",
    nn.GRU: _RECURRENT,
    nn.LSTM: f"{_RECURRENT} proj_size",
    nn.RNNCell: f"{_CELL} nonlinearity",
    nn.GRUCell: _CELL,
    nn.LSTMCell: _CELL,
    nn.MultiheadAttention: "embed_dim num_heads dropout add_zero_attn kdim vdim batch_first",
    nn.EmbeddingBag: "num_embeddings embedding_dim mode include_last_offset",
    **dict.fromkeys((nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d), _NORM),
    **dict.fromkeys((nn.InstanceNorm1d, nn.InstanceNorm2d, nn.InstanceNorm3d), _NORM),
}


def layer_kind(layer: object) -> type[nn.Module] | None:
    return next((kind for kind in type(layer).__mro__ if kind in _SETTINGS), None)


def settings_of(layer: nn.Module, kind: type[nn.Module]) -> Iterator[tuple[str, object]]:
    yield from ((name, getattr(layer, name)) for name in _SETTINGS[kind].split())
    if isinstance(layer, nn.MultiheadAttention):
        yield from {"bias": layer.in_proj_bias is not None, "add_bias_kv": layer.bias_k is not None}.items()


class Listener(Protocol):
    def take_whole(self, function: Callable[..., Any], run: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Calls `run`, which does the work of `function`."""


_guard = threading.Lock()
_listeners: list[tuple[int, Listener]] = []  # With their threads.
_originals: dict[FunctionType, FunctionType] = {}


def _forwarder(*args: Any, _stridescope_original: Any, **kwargs: Any) -> Any:
    # It runs with the globals of PyTorch's module, and so can name nothing of this one.
    return _stridescope_original(*args, **kwargs)


def _hand_over(original: FunctionType, /, *args: Any, **kwargs: Any) -> Any:
    run: Callable[..., Any] = original
    if not torch.compiler.is_compiling():
        for thread, listener in _listeners:
            if thread == threading.get_ident():
                run = functools.partial(listener.take_whole, original, run)
    return run(*args, **kwargs)


def _divert(function: Any) -> None:
    if not isinstance(function, FunctionType) or function.__closure__ or hasattr(function, "__wrapped__"):
        return
    original = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__, original.__annotations__ = function.__kwdefaults__, function.__annotations__
    _originals[function] = original
    function.__kwdefaults__ = {
        **(function.__kwdefaults__ or {}),
        "_stridescope_original": functools.partial(_hand_over, original),
    }
    function.__code__ = _forwarder.__code__
    vars(function)["__wrapped__"] = original  # For inspect, and so for TorchScript.


def listen(listener: Listener) -> None:
    with _guard:
        _listeners.append((threading.get_ident(), listener))
        methods = [*(kind.forward for kind in _SETTINGS), *(getattr(nn.Module, name) for name in STATE_METHODS)]
        for function in (*_PACKING_HELPERS, *methods, torch.compile):
            _divert(function)


def stop_listening(listener: Listener) -> None:
    with _guard:
        _listeners[:] = [entry for entry in _listeners if entry[1] is not listener]
        while _originals and not _listeners:
            function, original = _originals.popitem()
            function.__code__, function.__kwdefaults__ = original.__code__, original.__kwdefaults__
            del vars(function)["__wrapped__"]
