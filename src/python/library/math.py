from __future__ import annotations as _annotations

import operator as _operator

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from _native import _log, _real, copysign, fmod, frexp, inf, isfinite, isinf, ldexp, nan, pi


def log(x: float, base: float | None = None) -> float:
    return _log(x) if base is None else _log(x) / _log(base)


def degrees(x: float) -> float:
    return _real(x) * (180 / pi)


def radians(x: float) -> float:
    return _real(x) * (pi / 180)


def modf(x: float) -> tuple[float, float]:
    x = _real(x)
    if isinf(x):
        return copysign(0.0, x), x
    fraction = fmod(x, 1)
    return fraction, copysign(x - fraction, x)


def prod(iterable: Iterable[Any], *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    a, b = _real(a), _real(b)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    return a == b or (isfinite(a) and isfinite(b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def gcd(*integers: int) -> int:
    result = 0
    for other in map(_operator.index, integers):
        while other:
            result, other = other, result % other
    return abs(result)


def lcm(*integers: int) -> int:
    result = 1
    for other in map(_operator.index, integers):
        result = abs(result * other) // gcd(result, other) if result and other else 0
    return result


def _count(value: int, complaint: str) -> int:
    value = _operator.index(value)
    if value < 0:
        raise ValueError(complaint)
    return value


def factorial(n: int) -> int:
    return prod(range(2, _count(n, "factorial() not defined for negative values") + 1))


def perm(n: int, k: int | None = None) -> int:
    n = _count(n, "n must be a non-negative integer")
    k = n if k is None else _count(k, "k must be a non-negative integer")
    return prod(range(n - k + 1, n + 1)) if k <= n else 0


def comb(n: int, k: int) -> int:
    n, k = _operator.index(n), _operator.index(k)
    k = min(k, n - k) if 0 <= k <= n else k
    return perm(n, k) // factorial(k) if k <= n or n < 0 else 0


def isqrt(n: int) -> int:
    n = _count(n, "isqrt() argument must be nonnegative")
    root = 1 << (n.bit_length() + 1) // 2
    while root * root > n:
        root = (root + n // root) // 2
    return root


def _on_one_scale(numbers: Sequence[float]) -> tuple[list[int], int]:
    """The floats as exact integers, and the power of two that they were multiplied by."""
    parts = [frexp(x) for x in numbers]
    shift = max([53 - exponent for _, exponent in parts] + [0])
    return [int(ldexp(fraction, 53)) << (shift + exponent - 53) for fraction, exponent in parts], shift


def fsum(values: Iterable[float]) -> float:
    values = [_real(x) for x in values]
    if not all(map(isfinite, values)):
        return sum(values)
    integers, shift = _on_one_scale(values)
    return sum(integers) / (1 << shift)


def hypot(*coordinates: float) -> float:
    values = [abs(_real(x)) for x in coordinates]
    if not all(map(isfinite, values)):
        return inf if inf in values else nan
    integers, shift = _on_one_scale(values)
    return isqrt(sum(n * n for n in integers) << 128) / (1 << shift + 64)


def dist(p: Sequence[float], q: Sequence[float]) -> float:
    if len(p) != len(q):
        raise ValueError("both points must have the same number of dimensions")
    return hypot(*[_real(a) - _real(b) for a, b in zip(p, q)])
