_END = object()


class chain:
    def __init__(self, *iterables):
        self._items = _flattened(iterables)

    @classmethod
    def from_iterable(cls, iterables):
        made = cls()
        made._items = _flattened(iterables)
        return made

    def __iter__(self):
        return self._items

    def __next__(self):
        return next(self._items)


def _flattened(iterables):
    for iterable in iterables:
        yield from iterable


def count(start=0, step=1):
    while True:
        yield start
        start = start + step


def repeat(object, times=None):
    return (object for _ in (count() if times is None else range(times)))


def cycle(iterable):
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def accumulate(iterable, func=None, *, initial=None):
    total = _END if initial is None else initial
    if total is not _END:
        yield total
    for item in iterable:
        total = item if total is _END else total + item if func is None else func(total, item)
        yield total


def islice(iterable, *bounds):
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


def zip_longest(*iterables, fillvalue=None):
    iterators = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(iterator, _END) for iterator in iterators]
        if all(item is _END for item in row):
            return
        yield tuple([fillvalue if item is _END else item for item in row])


def pairwise(iterable):
    previous = _END
    for item in iterable:
        if previous is not _END:
            yield previous, item
        previous = item


def batched(iterable, n):
    if n < 1:
        raise ValueError("n must be at least one")
    iterator = iter(iterable)
    return iter(lambda: tuple(islice(iterator, n)), ())


def starmap(function, iterable):
    return (function(*arguments) for arguments in iterable)


def compress(data, selectors):
    return (item for item, keep in zip(data, selectors) if keep)


def filterfalse(predicate, iterable):
    return (item for item in iterable if not (predicate or bool)(item))


def takewhile(predicate, iterable):
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate, iterable):
    dropping = True
    for item in iterable:
        dropping = dropping and predicate(item)
        if not dropping:
            yield item


def tee(iterable, n=2):
    source, seen = iter(iterable), []

    def reader():
        for at in count():
            if at == len(seen):
                seen.append(next(source, _END))
            if seen[at] is _END:
                return
            yield seen[at]

    return tuple(reader() for _ in range(n))


def groupby(iterable, key=None):
    source = ((item if key is None else key(item), item) for item in iterable)
    ahead = next(source, None)
    open_group = None

    def members(label, token):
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


def _choices(pools, allowed, chosen=()):
    """Every way to pick one item from each pool, where `allowed` gives the positions open after those `chosen`."""
    if len(chosen) == len(pools):
        yield tuple([pool[at] for pool, at in zip(pools, chosen)])
        return
    for at in allowed(chosen, len(pools[len(chosen)])):
        yield from _choices(pools, allowed, chosen + (at,))


def _copies(iterable, r):
    pool = tuple(iterable)
    if r is not None and r < 0:
        raise ValueError("r must be non-negative")
    return [pool] * (len(pool) if r is None else r)


def product(*iterables, repeat=1):
    return _choices([tuple(iterable) for iterable in iterables] * repeat, lambda chosen, size: range(size))


def permutations(iterable, r=None):
    return _choices(_copies(iterable, r), lambda chosen, size: [at for at in range(size) if at not in chosen])


def combinations(iterable, r):
    return _choices(
        _copies(iterable, r), lambda chosen, size: range(chosen[-1] + 1 if chosen else 0, size - r + len(chosen) + 1)
    )


def combinations_with_replacement(iterable, r):
    return _choices(_copies(iterable, r), lambda chosen, size: range(chosen[-1] if chosen else 0, size))
