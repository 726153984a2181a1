from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from bindings.hints import __unsupported__

_NOTHING = object()


def reduce(function: Callable[..., Any], iterable: Iterable[Any], total: Any = _NOTHING, /) -> Any:
    for item in iterable:
        total = item if total is _NOTHING else function(total, item)
    if total is _NOTHING:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


class partial:
    __message_name__ = "functools.partial"

    def __init__(self, func: Callable[..., Any], /, *args: Any, **keywords: Any) -> None:
        if not callable(func):
            raise TypeError("the first argument must be callable")
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **{**self.keywords, **keywords})

    def __repr__(self) -> str:
        parts = [repr(part) for part in (self.func, *self.args)] + [f"{k}={v!r}" for k, v in self.keywords.items()]
        return f"functools.partial({', '.join(parts)})"


def update_wrapper(wrapper: Callable[..., Any], wrapped: Callable[..., Any]) -> Callable[..., Any]:
    is_users = type(wrapped) is type(reduce) and wrapped.__module__ == "__main__"
    for name in ("__name__", "__qualname__") + (("__module__", "__doc__") if is_users else ()):
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    if is_users:
        vars(wrapper).update(vars(wrapped))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def lru_cache(maxsize: int | Callable[..., Any] | None = 128, typed: bool = False) -> Callable[..., Any]:
    if callable(maxsize):
        return lru_cache()(maxsize)

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        results, tally = {}, [0, 0]

        def cached(*args: Any, **kwargs: Any) -> Any:
            key = (args, tuple(kwargs.items()), tuple(map(type, args)) if typed else ())
            result = results.pop(key, _NOTHING)
            tally[result is _NOTHING] += 1
            if result is _NOTHING:
                result = function(*args, **kwargs)
            results[key] = result
            if maxsize is not None and len(results) > maxsize:
                del results[next(iter(results))]
            return result

        def cache_info() -> tuple[int, int, int | None, int]:
            from collections import namedtuple

            return namedtuple("CacheInfo", "hits misses maxsize currsize")(*tally, maxsize, len(results))  # type: ignore[arg-type, call-arg]

        def cache_clear() -> None:
            results.clear()
            tally[:] = 0, 0

        update_wrapper(cached, function)
        cached.cache_info, cached.cache_clear = cache_info, cache_clear
        return cached

    return decorate


cache = lru_cache(None)


class cached_property:
    def __init__(self, func: Callable[..., Any]) -> None:
        self.func = func

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        value = vars(instance)[self._name] = self.func(instance)
        return value


def cmp_to_key(compare: Callable[[Any, Any], int]) -> type:
    class Key:
        def __init__(self, item: object) -> None:
            self.obj = item

        def __lt__(self, other: Key) -> bool:
            return compare(self.obj, other.obj) < 0

        def __eq__(self, other: object) -> bool:
            return compare(self.obj, other.obj) == 0

    return Key


def total_ordering(cls: type) -> type:
    if "__lt__" not in vars(cls):
        __unsupported__("total_ordering without __lt__")
    derived = {
        "__le__": lambda self, other: self < other or self == other,
        "__gt__": lambda self, other: not self < other and self != other,
        "__ge__": lambda self, other: not self < other,
    }
    for name, method in derived.items():
        if name not in vars(cls):
            setattr(cls, name, method)
    return cls
