"""torch.jit. Scripted code runs as the Python that it is."""

from __future__ import annotations as _annotations

import typing as _typing

from torch._compiling import _relabel
from torch.nn._support import as_one_step as _as_one_step

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import Any

    from bindings.hints import __note__, __unsupported__

__real_names__ = (
    "Attribute ScriptFunction ScriptModule enable_onednn_fusion fork freeze interface isinstance load "
    "optimize_for_inference save script_if_tracing script_method set_fusion_strategy trace trace_module wait"
)

Final = _typing.Final


def is_scripting() -> bool:
    if _Scripted.running:
        __unsupported__("is_scripting inside scripted code")
    return False


def is_tracing() -> bool:
    return False


def annotate(the_type: object, the_value: Any) -> Any:
    return the_value


def export(fn: Any) -> Any:
    return fn


unused = export


def ignore(drop: Any = False, **options: object) -> Any:
    return drop if callable(drop) else export


class _Scripted:
    """Whatever would show the compiled code stops."""

    running = 0

    def __init__(self, original: Any) -> None:
        self._original = original

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        _Scripted.running += 1
        try:
            result = _as_one_step("scripted", self._original, *args, **kwargs)
        except Exception:
            __unsupported__("an error inside scripted code, which TorchScript words in its own way,")
        finally:
            _Scripted.running -= 1
        _relabel(result, args)
        return result

    def __getattr__(self, name: str) -> Any:
        if name not in ("parameters", "named_parameters", "state_dict", "training"):
            __unsupported__("the attribute {} of scripted code", name)
        return getattr(self._original, name)

    def __repr__(self) -> str:
        return __unsupported__("printing scripted code")


def script(obj: Any) -> Any:
    if isinstance(obj, type):
        __unsupported__("scripting a class")
    __note__("Scripted code runs here as plain Python, so TorchScript may refuse what passes here.")
    return _Scripted(obj)
