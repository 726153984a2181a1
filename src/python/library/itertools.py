from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

_END = object()


class chain:
    def __init__(self, *iterables: Iterable[Any]) -> None:
        self._items = _flattened(iterables)

    @classmethod
    def from_iterable(cls, iterables: Iterable[Iterable[Any]]) -> Self:
        made = cls()
        made._items = _flattened(iterables)
        return made

    def __iter__(self) -> Iterator[Any]:
        return self._items

    def __next__(self) -> Any:
        return next(self._items)


def _flattened(iterables: Iterable[Iterable[Any]]) -> Iterator[Any]:
    for iterable in iterables:
        yield from iterable


def count(start: float = 0, step: float = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def repeat(object: Any, times: int | None = None) -> Iterator[Any]:
    return (object for _ in (count() if times is None else range(times)))


def cycle(iterable: Iterable[Any]) -> Iterator[Any]:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def accumulate(
    iterable: Iterable[Any], func: Callable[..., Any] | None = None, *, initial: Any = None
) -> Iterator[Any]:
    total = _END if initial is None else initial
    if total is not _END:
        yield total
    for item in iterable:
        total = item if total is _END else total + item if func is None else func(total, item)
        yield total


def islice(iterable: Iterable[Any], *bounds: int | None) -> Iterator[Any]:
    window = slice(*bounds)
    start, stop, step = window.start or 0, window.stop, 1 if window.step is None else window.step
    if stop is not None and stop < 0:
        raise ValueError("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if start < 0:
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if step < 1:
        raise ValueError("Step for islice() must be a positive integer or None.")
    positions = count() if stop is None else range(max(start, stop))
    return (item for at, item in zip(positions, iterable) if at >= start and (at - start) % step == 0)


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[tuple[Any, ...]]:
    iterators = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(iterator, _END) for iterator in iterators]
        if all(item is _END for item in row):
            return
        yield tuple([fillvalue if item is _END else item for item in row])


def pairwise(iterable: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    previous = _END
    for item in iterable:
        if previous is not _END:
            yield previous, item
        previous = item


def batched(iterable: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    if n < 1:
        raise ValueError("n must be at least one")
    iterator = iter(iterable)
    return iter(lambda: tuple(islice(iterator, n)), ())


def starmap(function: Callable[..., Any], iterable: Iterable[Any]) -> Iterator[Any]:
    return (function(*arguments) for arguments in iterable)


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, keep in zip(data, selectors) if keep)


def filterfalse(predicate: Callable[[Any], Any] | None, iterable: Iterable[Any]) -> Iterator[Any]:
    return (item for item in iterable if not (predicate or bool)(item))


def takewhile(predicate: Callable[[Any], Any], iterable: Iterable[Any]) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Callable[[Any], Any], iterable: Iterable[Any]) -> Iterator[Any]:
    dropping = True
    for item in iterable:
        dropping = dropping and predicate(item)
        if not dropping:
            yield item


def tee(iterable: Iterable[Any], n: int = 2) -> tuple[Iterator[Any], ...]:
    source, seen = iter(iterable), []

    def reader() -> Iterator[Any]:
        for at in count():
            if at == len(seen):
                seen.append(next(source, _END))
            if seen[at] is _END:
                return
            yield seen[at]

    return tuple(reader() for _ in range(n))


def groupby(iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    source = ((item if key is None else key(item), item) for item in iterable)
    ahead = next(source, None)
    open_group = None

    def members(label: Any, token: object) -> Iterator[Any]:
        nonlocal ahead
        while open_group is token and ahead is not None and ahead[0] == label:
            yield ahead[1]
            ahead = next(source, None) if open_group is token else ahead

    while ahead is not None:
        label, open_group = ahead[0], object()
        yield label, members(label, open_group)
        while ahead is not None and ahead[0] == label:
            ahead = next(source, None)
    open_group = None


def _choices(
    pools: list[tuple[Any, ...]], allowed: Callable[[tuple[int, ...], int], Iterable[int]], chosen: tuple[int, ...] = ()
) -> Iterator[tuple[Any, ...]]:
    """Every way to pick one item from each pool, where `allowed` gives the positions open after those `chosen`."""
    if len(chosen) == len(pools):
        yield tuple([pool[at] for pool, at in zip(pools, chosen)])
        return
    for at in allowed(chosen, len(pools[len(chosen)])):
        yield from _choices(pools, allowed, chosen + (at,))


def _copies(iterable: Iterable[Any], r: int | None) -> list[tuple[Any, ...]]:
    pool = tuple(iterable)
    if r is not None and r < 0:
        raise ValueError("r must be non-negative")
    return [pool] * (len(pool) if r is None else r)


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    return _choices([tuple(iterable) for iterable in iterables] * repeat, lambda chosen, size: range(size))


def permutations(iterable: Iterable[Any], r: int | None = None) -> Iterator[tuple[Any, ...]]:
    return _choices(_copies(iterable, r), lambda chosen, size: [at for at in range(size) if at not in chosen])


def combinations(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _choices(
        _copies(iterable, r), lambda chosen, size: range(chosen[-1] + 1 if chosen else 0, size - r + len(chosen) + 1)
    )


def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _choices(_copies(iterable, r), lambda chosen, size: range(chosen[-1] if chosen else 0, size))
