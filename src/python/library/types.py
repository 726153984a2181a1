from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FunctionType = LambdaType = type(lambda: None)
GeneratorType = type(item for item in ())
NoneType = type(None)


class SimpleNamespace:
    __message_name__ = "types.SimpleNamespace"

    def __init__(self, /, **attributes: Any) -> None:
        vars(self).update(attributes)

    def __repr__(self) -> str:
        return f"namespace({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented


def MethodType(function: Callable[..., Any], instance: object) -> Callable[..., Any]:
    return function.__get__(instance)
