from __future__ import annotations as _annotations

from builtins import abs  # noqa: F401

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _native import add


truth = bool
concat = add


def neg(a: Any) -> Any:
    return -a


def pos(a: Any) -> Any:
    return +a


def invert(a: Any) -> Any:
    return ~a


def not_(a: object) -> bool:
    return not a


def is_(a: object, b: object) -> bool:
    return a is b


def is_not(a: object, b: object) -> bool:
    return a is not b


def contains(a: Any, b: Any) -> bool:
    return b in a


def getitem(a: Any, b: Any) -> Any:
    return a[b]


def setitem(a: Any, b: Any, c: Any) -> None:
    a[b] = c


def _getter(read: Callable[[Any, Any], Any], keys: tuple[Any, ...]) -> Callable[[Any], Any]:
    if len(keys) == 1:
        return lambda target: read(target, keys[0])
    return lambda target: tuple([read(target, key) for key in keys])


def _follow(target: Any, path: str) -> Any:
    for name in path.split("."):
        target = getattr(target, name)
    return target


# These are static methods so that, like the real objects, they do not bind when a class holds one.
def itemgetter(*keys: Any) -> Callable[[Any], Any]:
    return staticmethod(_getter(getitem, keys))


def attrgetter(*paths: str) -> Callable[[Any], Any]:
    return staticmethod(_getter(_follow, paths))


def methodcaller(name: str, /, *args: Any, **kwargs: Any) -> Callable[[Any], Any]:
    return staticmethod(lambda target: getattr(target, name)(*args, **kwargs))
