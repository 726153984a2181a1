"""Draws the same numbers from a seed as CPython does."""

from __future__ import annotations as _annotations

import math as _math
from operator import index as _index

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from _native import _Twister

    from bindings.hints import __note__, __unsupported__


class Random:
    __real_names__ = """betavariate binomialvariate gammavariate getstate lognormvariate paretovariate randbytes
        setstate
        triangular vonmisesvariate weibullvariate"""

    def __init__(self, x: int | None = None) -> None:
        self.seed(x)

    def seed(self, a: int | None = None) -> None:
        if isinstance(a, (str, bytes)):
            __unsupported__("seeding random with text")
        self._is_seeded = a is not None
        self._twister = _Twister(hash(a) % 2**64 if isinstance(a, float) else a or 0)
        self._spare_normal: float | None = None

    def _word(self) -> int:
        if not self._is_seeded:
            __note__("`random` was not seeded, so these numbers will differ from yours.")
        return self._twister.word()

    def random(self) -> float:
        return ((self._word() >> 5) * 2**26 + (self._word() >> 6)) / 2**53

    def getrandbits(self, k: int) -> int:
        return sum([self._word() >> max(low + 32 - k, 0) << low for low in range(0, k, 32)])

    def _below(self, limit: int) -> int:
        while (number := self.getrandbits(limit.bit_length())) >= limit:
            pass
        return number

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        first, end, step = (0, _index(start), 1) if stop is None else (_index(start), _index(stop), _index(step))
        if step == 0:
            raise ValueError("zero step for randrange()")
        options = -((first - end) // step)
        if options <= 0:
            shown = f"{start}, {stop}" + (f", {step}" if step != 1 else "")
            raise ValueError("empty range for randrange()" if stop is None else f"empty range in randrange({shown})")
        return first + step * self._below(options)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Sequence[Any]) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def shuffle(self, x: list[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:
        if not isinstance(population, (list, tuple, range, str, bytes)) and type(population).__name__ != "deque":
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        size = len(population)
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        # CPython redraws repeats in a large population, and shrinks a small one.
        if size > 21 + (4 ** _math.ceil(_math.log(k * 3, 4)) if k > 5 else 0):
            taken = {}
            while len(taken) < k:
                taken[self._below(size)] = True
            return [population[at] for at in taken]
        left, picked = list(population), []
        for _ in range(k):
            at = self._below(len(left))
            left[at], left[-1] = left[-1], left[at]
            picked.append(left.pop())
        return picked

    def choices(
        self,
        population: Sequence[Any],
        weights: Sequence[float] | None = None,
        *,
        cum_weights: Sequence[float] | None = None,
        k: int = 1,
    ) -> list[Any]:
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        from bisect import bisect
        from itertools import accumulate

        bounds = list(accumulate(weights) if cum_weights is None else cum_weights)  # type: ignore[arg-type]
        if len(bounds) != size:
            raise ValueError("The number of weights does not match the population")
        if bounds[-1] <= 0:
            raise ValueError("Total of weights must be greater than zero")
        return [population[bisect(bounds, self.random() * float(bounds[-1]), 0, size - 1)] for _ in range(k)]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def expovariate(self, lambd: float = 1.0) -> float:
        return -_math.log(1.0 - self.random()) / lambd

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        normal, self._spare_normal = self._spare_normal, None
        if normal is None:
            angle = self.random() * _math.tau
            radius = _math.sqrt(-2.0 * _math.log(1.0 - self.random()))
            normal, self._spare_normal = _math.cos(angle) * radius, _math.sin(angle) * radius
        return mu + normal * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        scale = 4 * _math.exp(-0.5) / _math.sqrt(2.0)  # The ratio-of-uniforms method.
        while True:
            across, height = self.random(), 1.0 - self.random()
            normal = scale * (across - 0.5) / height
            if normal * normal / 4.0 <= -_math.log(height):
                return mu + normal * sigma


_shared = Random()
for _name in vars(Random):
    if not _name.startswith("_"):
        globals()[_name] = getattr(_shared, _name)
