from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any


def _first_not(
    is_before: Callable[[Any], bool], items: Sequence[Any], low: int, high: int | None, key: Callable[[Any], Any] | None
) -> int:
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if is_before(items[middle] if key is None else key(items[middle])):
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(
    a: Sequence[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: Callable[[Any], Any] | None = None
) -> int:
    return _first_not(lambda item: item < x, a, lo, hi, key)


def bisect_right(
    a: Sequence[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: Callable[[Any], Any] | None = None
) -> int:
    return _first_not(lambda item: not x < item, a, lo, hi, key)


def insort(
    a: list[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: Callable[[Any], Any] | None = None
) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
