from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _native import _attributes, _is_plain_object

    from bindings.hints import __unsupported__

_UNCHANGING = (type(None), bool, int, float, str, bytes, range, slice, frozenset, property)
_UNCHANGING += (type(...), type(len), type(lambda: 0))


def _rebuild(original: Any, duplicate_part: Callable[[Any], Any], memo: dict[int, Any]) -> Any:
    cls = type(original)
    if isinstance(original, tuple):
        return tuple.__new__(cls, [duplicate_part(item) for item in original])
    base = next((base for base in (list, dict, set, BaseException) if isinstance(original, base)), object)
    if base is object and not _is_plain_object(original):
        __unsupported__(f"copying an object of type {cls.__name__}")
    made = memo[id(original)] = base.__new__(cls)
    if base is dict:
        dict.update(made, [(duplicate_part(key), duplicate_part(item)) for key, item in dict.items(original)])
    elif base is BaseException:
        made.args = duplicate_part(original.args)
    elif base is not object:
        base.__init__(made, [duplicate_part(item) for item in original])  # type: ignore[call-arg]
    for name, item in list(_attributes(original).items()):
        _attributes(made)[name] = duplicate_part(item)
    return made


def copy(x: Any) -> Any:
    if type(x) in _UNCHANGING or type(x) is tuple or isinstance(x, type):
        return x
    if hasattr(type(x), "__copy__"):
        return x.__copy__()
    return _rebuild(x, lambda part: part, {})


def deepcopy(x: Any, memo: dict[int, Any] | None = None) -> Any:
    if type(x) in _UNCHANGING or isinstance(x, type):
        return x
    memo = {} if memo is None else memo
    if id(x) not in memo:
        if hasattr(type(x), "__deepcopy__"):
            memo[id(x)] = x.__deepcopy__(memo)
        elif type(x).__name__ == "method":
            memo[id(x)] = x.__func__.__get__(deepcopy(x.__self__, memo))
        else:
            memo[id(x)] = _rebuild(x, lambda part: deepcopy(part, memo), memo)
    return memo[id(x)]
