from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

    from bindings.hints import __unsupported__


class auto:
    pass


class _EnumType(type):
    def __new__(metaclass, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> _EnumType:
        is_member = lambda key, value: not key.startswith("_") and not hasattr(value, "__get__")
        values = {key: value for key, value in members.items() if is_member(key, value)}
        cls = type.__new__(metaclass, name, bases, {k: v for k, v in members.items() if k not in values})
        if "__init__" in members or "__new__" in members:
            __unsupported__("an Enum with its own constructor")
        cls.__members__ = {}
        last = 0
        for key, value in values.items():
            last = value = last + 1 if isinstance(value, auto) else value
            member = next((member for member in cls if member.value == value), None)
            if member is None:
                member = str.__new__(cls, value) if issubclass(cls, str) else object.__new__(cls)
                member.name, member.value = key, value
            cls.__members__[key] = member
            setattr(cls, key, member)
        return cls

    def __call__(cls, value: Any, *names: object) -> Enum:
        if names:
            __unsupported__("making an Enum by a call")
        for member in cls:
            if member is value or member.value == value:
                return member
        raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")

    def __iter__(cls) -> Iterator[Enum]:
        return (member for key, member in cls.__members__.items() if member.name == key)

    def __len__(cls) -> int:
        return len(list(iter(cls)))

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: object) -> bool:
        return any(member is value or member.value == value for member in cls)

    def __getitem__(cls, name: str) -> Enum:
        return cls.__members__[name]

    def __repr__(cls) -> str:
        return f"<enum {cls.__name__!r}>"


class Enum(metaclass=_EnumType):
    def __init_subclass__(cls) -> None:
        # A mixed-in str comes first in the search, but members still print as members.
        for name in ("__repr__", "__str__", "__format__"):
            if getattr(cls, name) is getattr(str, name):
                setattr(cls, name, getattr(Enum, name))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {self.value!r}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self

    __copy__ = __deepcopy__
