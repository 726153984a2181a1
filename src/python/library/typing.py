"""Annotations are never evaluated, so these matter only in aliases, base classes and `isinstance`."""

from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


TYPE_CHECKING = False


def _shown(item: object) -> str:
    if isinstance(item, type):
        return item.__qualname__ if item.__module__ == "builtins" else f"{item.__module__}.{item.__qualname__}"
    if isinstance(item, list):
        return f"[{', '.join(map(_shown, item))}]"
    return "..." if item is ... else repr(item)


class _Form:
    def __or__(self, other: object) -> _Union:
        return _union(self, other)

    def __ror__(self, other: object) -> _Union:
        return _union(other, self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Form) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))


class _Alias(_Form):
    def __init__(self, origin: Any, arguments: Any = (), name: str | None = None) -> None:
        self.__origin__ = origin
        self.__args__ = arguments if isinstance(arguments, tuple) else (arguments,)
        self._name = name or _shown(origin)

    def __getitem__(self, arguments: Any) -> _Alias:
        return _Alias(self.__origin__, arguments, self._name)

    def __call__(self, *args: Any, **kwargs: Any) -> object:
        return self.__origin__(*args, **kwargs)

    def __instancecheck__(self, instance: object) -> bool:
        if self._name in ("typing.Union", "typing.Optional"):
            return isinstance(
                instance, tuple(_Union(*self.__args__, *[None] * (self._name != "typing.Union")).__args__)
            )
        if self.__args__:
            raise TypeError("Subscripted generics cannot be used with class and instance checks")
        return isinstance(instance, self.__origin__)

    def __repr__(self) -> str:
        return f"{self._name}[{', '.join(map(_shown, self.__args__))}]" if self.__args__ else self._name


class _Union(_Form):
    def __init__(self, *members: Any) -> None:
        self.__args__ = tuple(dict.fromkeys(type(None) if member is None else member for member in members))

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self.__args__)

    def __repr__(self) -> str:
        return " | ".join(map(_shown, self.__args__)).replace("NoneType", "None")


def _union(*sides: object) -> _Union:
    if not all(side is None or isinstance(side, (type, _Form)) for side in sides):
        return NotImplemented
    return _Union(*[member for side in sides for member in (side.__args__ if isinstance(side, _Union) else [side])])


class TypeVar(_Form):
    def __init__(
        self,
        name: str,
        *constraints: object,
        bound: object = None,
        covariant: bool = False,
        contravariant: bool = False,
    ) -> None:
        self.__name__ = name
        self._prefix = "+" if covariant else "-" if contravariant else "~"

    def __repr__(self) -> str:
        return self._prefix + self.__name__


class Generic:
    def __class_getitem__(cls, arguments: Any) -> _Alias:
        return _Alias(cls, arguments)


class Protocol(Generic):
    pass


class _NamedTupleMeta(type):
    def __new__(metaclass, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> type:
        if not bases:
            return type.__new__(metaclass, name, bases, members)
        from collections import namedtuple

        fields = list(members.pop("__annotation_texts__", {}))
        made = namedtuple(  # type: ignore[misc]
            name,
            fields,
            defaults=[members[f] for f in fields if f in members],  # type: ignore[misc]
            module=members["__module__"],
        )
        for key, member in members.items():
            if key not in fields:
                setattr(made, key, member)
        return made

    def __call__(cls, name: str, fields: list[tuple[str, object]]) -> type:
        from collections import namedtuple

        return namedtuple(name, [field for field, _ in fields])


class NamedTuple(metaclass=_NamedTupleMeta):
    pass


class TypedDict:
    def __init_subclass__(cls, total: bool = True) -> None:
        pass

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return cls if cls is TypedDict else dict(*args, **kwargs)


def cast(kind: object, value: object) -> object:
    return value


def NewType(name: str, kind: object) -> Callable[..., Any]:
    return lambda value: value


def final(target: object) -> object:
    return target


overload = override = no_type_check = final
Text = str
_CLASSES = {"List": list, "Tuple": tuple, "Dict": dict, "Set": set, "FrozenSet": frozenset, "Type": type}
_COLLECTIONS = {"OrderedDict": "OrderedDict", "DefaultDict": "defaultdict", "Deque": "deque", "Counter": "Counter"}
_INTERFACES = """Callable Collection Container Generator Hashable Iterable Iterator Mapping MutableMapping
    MutableSequence Sequence Sized""".split()
_SPECIAL = (
    "Annotated Any AnyStr BinaryIO ClassVar Final IO Literal NoReturn Optional Self TextIO TypeAlias Union".split()
)


def __getattr__(name: str) -> _Alias:
    if name in _CLASSES or name in _SPECIAL:
        return _Alias(_CLASSES.get(name), name="typing." + name)
    if name in _COLLECTIONS or name in _INTERFACES:
        import collections

        origin = getattr(collections, _COLLECTIONS[name]) if name in _COLLECTIONS else getattr(collections.abc, name)
        return _Alias(origin, name="typing." + name)
    raise AttributeError(f"module 'typing' has no attribute '{name}'")
