"""Summaries of lists of floats, such as losses and times, which may be unknown."""

from __future__ import annotations as _annotations

import math as _math
from time import _is_known, _plain

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from bindings.hints import __unsupported__


def _summary(name: str, fewest: int, summarise: Callable[[list[float]], float]) -> Callable[[Iterable[float]], float]:
    def of_data(data: Iterable[float]) -> float:
        values = [_plain(each) for each in data]
        if len(values) < fewest or not all([type(each) in (int, float) for each in values]):
            __unsupported__("{} with these arguments", name)
        return summarise(values) if all(map(_is_known, values)) else float(sum(values))

    return of_data


def _mean(values: list[float]) -> float:
    total, count = sum(values), len(values)
    return int(total) // count if isinstance(total, int) and total % count == 0 else _math.fsum(values) / count


def _median(values: list[float]) -> float:
    ranked, middle = sorted(values), len(values) // 2
    return ranked[middle] if len(values) % 2 else (ranked[middle - 1] + ranked[middle]) / 2


def _deviation(values: list[float], correction: int) -> float:
    centre = _mean(values)
    return _math.sqrt(_math.fsum([(each - centre) ** 2 for each in values]) / (len(values) - correction))


mean, median = _summary("mean", 1, _mean), _summary("median", 1, _median)
fmean = _summary("fmean", 1, lambda values: float(_mean(values)))
stdev = _summary("stdev", 2, lambda values: _deviation(values, 1))
pstdev = _summary("pstdev", 1, lambda values: _deviation(values, 0))
