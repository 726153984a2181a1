from __future__ import annotations as _annotations

from abc import ABCMeta as _ABCMeta
from collections import deque as _deque

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    import typing
    from typing import Any, Self


class _Interface(metaclass=_ABCMeta):
    def __class_getitem__(cls, item: object) -> type:
        return cls


class Hashable(_Interface):
    _methods = "__hash__"


class Callable(_Interface):
    _methods = "__call__"


class Sized(_Interface):
    _methods = "__len__"


class Container(_Interface):
    _methods = "__contains__"


class Iterable(_Interface):
    _methods = "__iter__"


class Iterator(Iterable):
    _methods = "__iter__ __next__"

    def __iter__(self) -> Self:
        return self


class Generator(Iterator):
    _methods = "__iter__ __next__ send throw close"


class Collection(Sized, Iterable, Container):
    _methods = "__len__ __iter__ __contains__"


class Sequence(Collection):
    def __iter__(self) -> typing.Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, item: object) -> bool:
        return item in list(self)

    def index(self, item: object) -> int:
        return list(self).index(item)

    def count(self, item: object) -> int:
        return list(self).count(item)


class MutableSequence(Sequence):
    __real_names__ = "append clear extend pop remove reverse __iadd__"


class Set(Collection):
    __real_names__ = "isdisjoint __and__ __or__ __sub__ __xor__"


class Mapping(Collection):
    def __contains__(self, key: object) -> bool:
        return self.get(key, self) is not self

    def __eq__(self, other: object) -> bool:
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented

    def get(self, key: object, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def keys(self) -> typing.KeysView[Any]:
        return dict.fromkeys(self).keys()

    def values(self) -> typing.ValuesView[Any]:
        return {key: self[key] for key in self}.values()

    def items(self) -> typing.ItemsView[Any, Any]:
        return {key: self[key] for key in self}.items()


class MutableMapping(Mapping):
    __real_names__ = "clear pop popitem setdefault update"


for _interface, _classes in (
    (Sequence, (tuple, str, bytes, range)),
    (MutableSequence, (list, _deque)),
    (Set, (set, frozenset)),
    (MutableMapping, (dict,)),
):
    for _class in _classes:
        _interface.register(_class)
