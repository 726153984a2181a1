from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterable, Iterator
    from typing import Any, Self

    from _native import _is_keyword, _named_tuple_type


def namedtuple(
    typename: str,
    field_names: str | Iterable[str],
    *,
    rename: bool = False,
    defaults: Iterable[Any] | None = None,
    module: str | None = None,
) -> type:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    fields = []
    for name in map(str, field_names):
        if not name.isidentifier():
            complaint = "Type names and field names must be valid identifiers"
        elif _is_keyword(name):
            complaint = "Type names and field names cannot be a keyword"
        elif name.startswith("_"):
            complaint = "Field names cannot start with an underscore"
        else:
            complaint = "Encountered duplicate field name" if name in fields else None
        if complaint and not rename:
            raise ValueError(f"{complaint}: {name!r}")
        fields.append(f"_{len(fields)}" if complaint else name)
    return _named_tuple_type(f"{module or '__main__'}.{typename}", fields, defaults or ())


class OrderedDict(dict):
    __message_name__ = "collections.OrderedDict"
    _view_prefix = "odict"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({dict.__repr__(self) if self else ''})"

    def __eq__(self, other: object) -> bool:
        same = dict.__eq__(self, other)
        return list(self) == list(other) if same is True and isinstance(other, OrderedDict) else same

    def copy(self) -> Self:
        return type(self)(self)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if not self:
            raise KeyError("dictionary is empty")
        if last:
            return dict.popitem(self)
        key = next(iter(self))
        return key, self.pop(key)

    def move_to_end(self, key: Hashable, last: bool = True) -> None:
        value = dict.pop(self, key)
        if last:
            dict.__setitem__(self, key, value)
        else:
            others = dict(self)
            dict.clear(self)
            dict.update(self, {key: value, **others})


class defaultdict(dict):
    __message_name__ = "collections.defaultdict"

    def __init__(self, default_factory: Callable[[], Any] | None = None, /, *args: Any, **kwargs: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        dict.__init__(self, *args, **kwargs)

    def __missing__(self, key: Hashable) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {dict.__repr__(self)})"

    def copy(self) -> Self:
        return type(self)(self.default_factory, self)


class Counter(dict):
    __real_names__ = "__iand__"

    def __init__(self, iterable: Iterable[Any] | None = None, /, **counts: int) -> None:
        self.update(iterable, **counts)

    def __missing__(self, key: Hashable) -> int:
        return 0

    def __delitem__(self, key: Hashable) -> None:
        self.pop(key, None)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({dict(self.most_common()) if self else ''})"

    def _tally(self, source: Iterable[Any] | None, counts: dict[str, int] | None, sign: int) -> None:
        if source is not None:
            for key, count in source.items() if hasattr(source, "keys") else ((key, 1) for key in source):
                self[key] = self.get(key, 0) + sign * count
        if counts:
            self._tally(counts, None, sign)

    def update(self, iterable: Iterable[Any] | None = None, /, **counts: int) -> None:
        self._tally(iterable, counts, 1)

    def subtract(self, iterable: Iterable[Any] | None = None, /, **counts: int) -> None:
        self._tally(iterable, counts, -1)

    def most_common(self, n: int | None = None) -> list[tuple[Any, int]]:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def total(self) -> int:
        return sum(self.values())

    def copy(self) -> Self:
        return type(self)(self)

    def _pairs(self, other: Counter) -> list[tuple[Any, int, int]]:
        return [(key, self[key], other[key]) for key in {**self, **other}]

    def _merge(self, other: Counter, combine: Callable[[int, int], int]) -> Counter:
        if not isinstance(other, Counter):
            return NotImplemented
        return Counter({key: count for key, a, b in self._pairs(other) if (count := combine(a, b)) > 0})

    def _become(self, result: Counter) -> Self:
        self.clear()
        dict.update(self, result)
        return self

    def __add__(self, other: Counter) -> Counter:
        return self._merge(other, lambda a, b: a + b)

    def __sub__(self, other: Counter) -> Counter:
        return self._merge(other, lambda a, b: a - b)

    def __or__(self, other: Counter) -> Counter:
        return self._merge(other, max)

    def __and__(self, other: Counter) -> Counter:
        return self._merge(other, min)

    def __iadd__(self, other: Counter) -> Self:
        return self._become(self + Counter(other))

    def __isub__(self, other: Counter) -> Self:
        return self._become(self - Counter(other))

    def __ior__(self, other: Counter) -> Self:
        return self._become(self | Counter(other))

    def __pos__(self) -> Counter:
        return self + Counter()

    def __neg__(self) -> Counter:
        return Counter() - self

    def __eq__(self, other: object) -> bool:
        return all(a == b for _, a, b in self._pairs(other)) if isinstance(other, Counter) else dict.__eq__(self, other)

    def __le__(self, other: Counter) -> bool:
        return all(a <= b for _, a, b in self._pairs(other)) if isinstance(other, Counter) else NotImplemented

    def __lt__(self, other: Counter) -> bool:
        return self <= other and self != other


class deque:
    __message_name__ = "collections.deque"
    __real_names__ = "__mul__ __rmul__ __imul__ __lt__ __le__ __gt__ __ge__"

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        # Two stacks that stand back to back, so that both ends change in constant time.
        self._front = []
        self._back = []
        self.maxlen = maxlen
        self.extend(iterable)

    def __class_getitem__(cls, item: object) -> type:
        return cls

    def _as_list(self) -> list[Any]:
        """All the items in order, as the list that holds them."""
        if self._front:
            self._back[:0] = self._front[::-1]
            self._front.clear()
        return self._back

    def _take(self, near: list[Any], far: list[Any]) -> Any:
        if not near:
            if not far:
                raise IndexError("pop from an empty deque")
            half = len(far) // 2
            near += far[half::-1]
            del far[: half + 1]
        return near.pop()

    def _place(self, index: int) -> tuple[list[Any], int]:
        if not hasattr(index, "__index__"):
            raise TypeError(f"sequence index must be integer, not '{type(index).__name__}'")
        if not -len(self) <= index < len(self):
            raise IndexError("deque index out of range")
        position = index % len(self) - len(self._front)
        return (self._back, position) if position >= 0 else (self._front, ~position)

    def append(self, item: object) -> None:
        self._back.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self._take(self._front, self._back)

    def appendleft(self, item: object) -> None:
        self._front.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self._take(self._back, self._front)

    def extend(self, iterable: Iterable[Any]) -> None:
        for item in list(iterable):
            self.append(item)

    def extendleft(self, iterable: Iterable[Any]) -> None:
        for item in list(iterable):
            self.appendleft(item)

    def insert(self, index: int, item: object) -> None:
        if len(self) == self.maxlen:
            raise IndexError("deque already at its maximum size")
        self._as_list().insert(index, item)

    def pop(self) -> Any:
        return self._take(self._back, self._front)

    def popleft(self) -> Any:
        return self._take(self._front, self._back)

    def rotate(self, n: int = 1) -> None:
        size = len(self) or 1
        source, target = (self._back, self._front) if n % size <= size // 2 else (self._front, self._back)
        for _ in range(min(n % size, -n % size)):
            target.append(self._take(source, target))

    def index(self, item: object, start: int = 0, stop: int | None = None) -> int:
        if item not in self._as_list()[start:stop]:
            raise ValueError(f"{item!r} is not in deque")
        return self._as_list().index(item, start)

    def remove(self, item: object) -> None:
        del self[self.index(item)]

    def count(self, item: object) -> int:
        return self._as_list().count(item)

    def reverse(self) -> None:
        self._front, self._back = self._back, self._front

    def clear(self) -> None:
        self._front.clear()
        self._back.clear()

    def copy(self) -> Self:
        return type(self)(self, self.maxlen)

    __copy__ = copy

    def __len__(self) -> int:
        return len(self._front) + len(self._back)

    def __iter__(self) -> Iterator[Any]:
        size = len(self)
        for index in range(size):
            position = index - len(self._front)
            yield self._back[position] if position >= 0 else self._front[~position]
            if len(self) != size:
                raise RuntimeError("deque mutated during iteration")

    def __getitem__(self, index: int) -> Any:
        stack, position = self._place(index)
        return stack[position]

    def __setitem__(self, index: int, item: object) -> None:
        stack, position = self._place(index)
        stack[position] = item

    def __delitem__(self, index: int) -> None:
        stack, position = self._place(index)
        del stack[position]

    def __add__(self, other: Iterable[Any]) -> Self:
        return type(self)([*self, *other], self.maxlen) if isinstance(other, deque) else NotImplemented

    def __iadd__(self, other: Iterable[Any]) -> Self:
        self.extend(other)
        return self

    def __eq__(self, other: object) -> bool:
        return self._as_list() == other._as_list() if isinstance(other, deque) else NotImplemented

    def __repr__(self) -> str:
        limit = "" if self.maxlen is None else f", maxlen={self.maxlen}"
        return f"{type(self).__name__}({self._as_list()!r}{limit})"
