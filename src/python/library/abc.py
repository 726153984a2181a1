from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def abstractmethod(function: Callable[..., Any]) -> Callable[..., Any]:
    function.__isabstractmethod__ = True
    return function


def _is_abstract(member: object) -> bool:
    inner = member.fget if isinstance(member, property) else member
    if isinstance(member, (staticmethod, classmethod)):
        inner = member.__func__
    return type(inner) is type(_is_abstract) and vars(inner).get("__isabstractmethod__", False)


class ABCMeta(type):
    def __init__(cls, *args: Any, **kwargs: Any) -> None:
        members = {name: member for base in reversed(cls.__mro__[:-1]) for name, member in vars(base).items()}
        cls.__abstractmethods__ = frozenset(name for name, member in members.items() if _is_abstract(member))
        cls._registered = []

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if missing := sorted(cls.__abstractmethods__):
            raise TypeError(
                f"Can't instantiate abstract class {cls.__name__} without an implementation for abstract "
                f"method{'s' if len(missing) > 1 else ''} {', '.join(map(repr, missing))}"
            )
        return type.__call__(cls, *args, **kwargs)

    def register(cls, subclass: type) -> type:
        for base in cls.__mro__:
            if isinstance(base, ABCMeta) and base is not ABC:
                base._registered.append(subclass)
        return subclass

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        if cls in subclass.__mro__ or issubclass(subclass, tuple(cls._registered)):
            return True
        # A class that lists `_methods` stands for everything that has them.
        methods = vars(cls).get("_methods", "").split()
        return bool(methods) and all(_member(subclass, name) is not None for name in methods)


def _member(cls: type, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)


class ABC(metaclass=ABCMeta):
    pass
