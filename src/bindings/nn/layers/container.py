"""Modules that hold others, or parameters, by position or by key."""

from __future__ import annotations as _annotations

from collections import OrderedDict

import torch
from torch.nn import Module, Parameter

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
    from typing import Any, NoReturn, Self

    from torch import Tensor

    from bindings.hints import __unsupported__


def _position(index: int, count: int) -> int:
    if not -count <= index < count:
        raise IndexError(f"index {index} is out of range")
    return range(count)[index]


def _listed(items: Iterable[Any], method: str, wanted: str = "an iterable") -> list[Any]:
    if not hasattr(type(items), "__iter__"):
        raise TypeError(f"{method} should be called with {wanted}, but got {type(items).__name__}")
    return list(items)


def _pairs(items: Iterable[Any], method: str) -> list[Any]:
    return _listed(items.items() if hasattr(items, "items") else items, method, "an iterable of key/value pairs")


def _as_parameter(value: Any) -> Any:
    is_plain_tensor = isinstance(value, torch.Tensor) and not isinstance(value, Parameter)
    return Parameter(value) if is_plain_tensor else value


def _entry_text(key: int | str, value: Any, type_text: Callable[[Tensor], object]) -> str:
    if not isinstance(value, torch.Tensor):
        return f"  ({key}): Object of type: {type(value).__name__}"
    sizes = "x".join(map(str, value.shape))
    return f"  ({key}): Parameter containing: [{type_text(value)} of size {sizes}]"


class _Growing(Module):
    def extend(self, items: Iterable[Any]) -> Self:
        for item in _listed(items, self._get_name() + ".extend"):
            self.append(item)
        return self

    def __iadd__(self, items: Iterable[Any]) -> Self:
        return self.extend(items)


class _ModuleSequence(_Growing):
    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[Module]:
        return iter(self._modules.values())

    def _key_at(self, index: int) -> str:
        return list(self._modules)[_position(index, len(self))]

    def __getitem__(self, index: int | slice) -> Module:
        return self._part(index) if isinstance(index, slice) else self._modules[self._key_at(index)]

    def __setitem__(self, index: int, module: Module) -> None:
        setattr(self, self._key_at(index), module)

    def _renumber(self, modules: Iterable[Module]) -> None:
        self._modules.clear()
        self.extend(modules)

    def __delitem__(self, index: int | slice) -> None:
        modules = list(self)
        del modules[index if isinstance(index, slice) else _position(index, len(self))]
        self._renumber(modules)

    def append(self, module: Module) -> Self:
        self.add_module(str(len(self)), module)
        return self

    def insert(self, index: int, module: Module) -> None:
        modules = list(self)
        modules.insert(index, module)
        self._renumber(modules)

    def pop(self, key: int | slice) -> Module:
        removed = self[key]
        del self[key]
        return removed


class Sequential(_ModuleSequence):
    __real_names__ = "__mul__ __rmul__ __imul__"

    def __init__(self, *args: Any) -> None:
        super().__init__()
        is_named = len(args) == 1 and isinstance(args[0], OrderedDict)
        for name, module in args[0].items() if is_named else enumerate(args):
            self.add_module(name if is_named else str(name), module)

    def _part(self, span: slice) -> Self:
        return type(self)(OrderedDict(list(self._modules.items())[span]))

    def insert(self, index: int, module: Module) -> Self:
        if abs(index) > len(self):
            raise IndexError(f"Index out of range: {index}")
        super().insert(index, module)
        return self

    def __add__(self, other: Iterable[Module]) -> Sequential:
        if not isinstance(other, Sequential):
            raise ValueError(f"add operator supports only objects of Sequential class, but {type(other)} is given.")
        return Sequential(*self, *other)

    def forward(self, input: Any) -> Any:
        for layer in self:
            input = layer(input)
        return input


class ModuleList(_ModuleSequence):
    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self.extend(modules)

    def _part(self, span: slice) -> Self:
        return type(self)(list(self)[span])

    def __add__(self, other: Iterable[Module]) -> ModuleList:
        return ModuleList([*self, *other])

    def _child_texts(self) -> list[str]:
        """Neighbours that print alike are folded into one entry."""
        texts = [repr(module) for module in self]
        starts = [at for at, text in enumerate(texts) if at == 0 or text != texts[at - 1]]
        return [
            f"({start}): {texts[start]}" if end == start + 1 else f"({start}-{end - 1}): {end - start} x {texts[start]}"
            for start, end in zip(starts, starts[1:] + [len(texts)])
        ]


class ParameterList(_Growing):
    def __init__(self, values: Iterable[Any] | None = None) -> None:
        super().__init__()
        self._size = 0
        if values is not None:
            self.extend(values)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(self._size))

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(list(self)[index])
        return getattr(self, str(_position(index, self._size)))

    def __setitem__(self, index: int, value: Any) -> None:
        setattr(self, str(_position(index, self._size)), _as_parameter(value))

    def append(self, value: Any) -> Self:
        self._size += 1
        self[-1] = value
        return self

    def extra_repr(self) -> str:
        return "\n".join([_entry_text(index, value, lambda t: t.dtype) for index, value in enumerate(self)])

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise RuntimeError("ParameterList should not be called.")


class _Keyed(Module):
    """A subclass says in `_entries` what it holds."""

    def __getitem__(self, key: str) -> Any:
        return self._entries()[key]

    def __len__(self) -> int:
        return len(self._entries())

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries())

    def __contains__(self, key: object) -> bool:
        return key in self._entries()

    def __delitem__(self, key: str) -> None:
        del self._entries()[key]

    def keys(self) -> KeysView[str]:
        return self._entries().keys()

    def values(self) -> ValuesView[Any]:
        return self._entries().values()

    def items(self) -> ItemsView[str, Any]:
        return self._entries().items()

    def pop(self, key: str) -> Any:
        return self._entries().pop(key)

    def clear(self) -> None:
        self._entries().clear()


class ModuleDict(_Keyed):
    def __init__(self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self.update(modules)

    def _entries(self) -> dict[str, Any]:
        return self._modules

    def __setitem__(self, key: str, module: Module) -> None:
        self.add_module(key, module)

    def update(self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]]) -> None:
        for key, module in _pairs(modules, "ModuleDict.update"):
            self[key] = module


class ParameterDict(_Keyed):
    __real_names__ = "copy fromkeys get popitem setdefault __or__ __ror__ __ior__ __reversed__"

    def __init__(self, parameters: Mapping[str, Any] | Iterable[tuple[str, Any]] | None = None) -> None:
        super().__init__()
        if parameters is not None:
            self.update(parameters)

    def _entries(self) -> dict[str, Any]:
        return self._parameters

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(value, torch.Tensor):
            __unsupported__("a ParameterDict that holds anything but tensors")
        self.register_parameter(key, _as_parameter(value))

    def update(self, parameters: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> None:
        pairs = _pairs(parameters, "ParametersDict.update")
        for key, value in sorted(pairs) if type(parameters) is dict else pairs:
            self[key] = value

    def extra_repr(self) -> str:
        return "\n".join([_entry_text(key, value, torch.Tensor.type) for key, value in self.items()])

    def __call__(self, input: Any) -> NoReturn:
        raise RuntimeError("ParameterDict should not be called.")
