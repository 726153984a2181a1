"""The statement runs as often as it is asked to. How long that takes is unknown."""

from __future__ import annotations as _annotations

from time import perf_counter as default_timer

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from bindings.hints import __unsupported__


def timeit(stmt: Callable[[], Any], setup: Any = None, *, number: int = 1000000, globals: Any = None) -> Any:
    if not callable(stmt) or not (setup is None or callable(setup)):
        __unsupported__("{} with these arguments", "timeit")
    if setup is not None:
        setup()
    start = default_timer()
    for _ in range(number):
        stmt()
    return default_timer() - start


def repeat(stmt: Callable[[], Any], setup: Any = None, *, repeat: int = 5, **settings: Any) -> list[Any]:
    return [timeit(stmt, setup, **settings) for _ in range(repeat)]
