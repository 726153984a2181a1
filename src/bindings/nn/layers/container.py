"""Modules that hold others, or parameters, by position or by key."""

from collections import OrderedDict

import torch
from torch.nn import Module, Parameter


def _position(index, count):
    if not -count <= index < count:
        raise IndexError(f"index {index} is out of range")
    return range(count)[index]


def _listed(items, method, wanted="an iterable"):
    if not hasattr(type(items), "__iter__"):
        raise TypeError(f"{method} should be called with {wanted}, but got {type(items).__name__}")
    return list(items)


def _pairs(items, method):
    return _listed(items.items() if hasattr(items, "items") else items, method, "an iterable of key/value pairs")


def _as_parameter(value):
    is_plain_tensor = isinstance(value, torch.Tensor) and not isinstance(value, Parameter)
    return Parameter(value) if is_plain_tensor else value


def _entry_text(key, value, type_text):
    if not isinstance(value, torch.Tensor):
        return f"  ({key}): Object of type: {type(value).__name__}"
    sizes = "x".join(map(str, value.shape))
    return f"  ({key}): Parameter containing: [{type_text(value)} of size {sizes}]"


class _Growing(Module):
    def extend(self, items):
        for item in _listed(items, self._get_name() + ".extend"):
            self.append(item)
        return self

    def __iadd__(self, items):
        return self.extend(items)


class _ModuleSequence(_Growing):
    def __len__(self):
        return len(self._modules)

    def __iter__(self):
        return iter(self._modules.values())

    def _key_at(self, index):
        return list(self._modules)[_position(index, len(self))]

    def __getitem__(self, index):
        return self._part(index) if isinstance(index, slice) else self._modules[self._key_at(index)]

    def __setitem__(self, index, module):
        setattr(self, self._key_at(index), module)

    def _renumber(self, modules):
        self._modules.clear()
        self.extend(modules)

    def __delitem__(self, index):
        modules = list(self)
        del modules[index if isinstance(index, slice) else _position(index, len(self))]
        self._renumber(modules)

    def append(self, module):
        self.add_module(str(len(self)), module)
        return self

    def insert(self, index, module):
        modules = list(self)
        modules.insert(index, module)
        self._renumber(modules)

    def pop(self, key):
        removed = self[key]
        del self[key]
        return removed


class Sequential(_ModuleSequence):
    __real_names__ = "__mul__ __rmul__ __imul__"

    def __init__(self, *args):
        super().__init__()
        is_named = len(args) == 1 and isinstance(args[0], OrderedDict)
        for name, module in args[0].items() if is_named else enumerate(args):
            self.add_module(name if is_named else str(name), module)

    def _part(self, span):
        return type(self)(OrderedDict(list(self._modules.items())[span]))

    def insert(self, index, module):
        if abs(index) > len(self):
            raise IndexError(f"Index out of range: {index}")
        super().insert(index, module)
        return self

    def __add__(self, other):
        if not isinstance(other, Sequential):
            raise ValueError(f"add operator supports only objects of Sequential class, but {type(other)} is given.")
        return Sequential(*self, *other)

    def forward(self, input):
        for layer in self:
            input = layer(input)
        return input


class ModuleList(_ModuleSequence):
    def __init__(self, modules=None):
        super().__init__()
        if modules is not None:
            self.extend(modules)

    def _part(self, span):
        return type(self)(list(self)[span])

    def __add__(self, other):
        return ModuleList([*self, *other])

    def _child_texts(self):
        """Neighbours that print alike are folded into one entry."""
        texts = [repr(module) for module in self]
        starts = [at for at, text in enumerate(texts) if at == 0 or text != texts[at - 1]]
        return [
            f"({start}): {texts[start]}" if end == start + 1 else f"({start}-{end - 1}): {end - start} x {texts[start]}"
            for start, end in zip(starts, starts[1:] + [len(texts)])
        ]


class ParameterList(_Growing):
    def __init__(self, values=None):
        super().__init__()
        self._size = 0
        if values is not None:
            self.extend(values)

    def __len__(self):
        return self._size

    def __iter__(self):
        return (self[index] for index in range(self._size))

    def __getitem__(self, index):
        if isinstance(index, slice):
            return type(self)(list(self)[index])
        return getattr(self, str(_position(index, self._size)))

    def __setitem__(self, index, value):
        setattr(self, str(_position(index, self._size)), _as_parameter(value))

    def append(self, value):
        self._size += 1
        self[-1] = value
        return self

    def extra_repr(self):
        return "\n".join([_entry_text(index, value, lambda t: t.dtype) for index, value in enumerate(self)])

    def __call__(self, *args, **kwargs):
        raise RuntimeError("ParameterList should not be called.")


class _Keyed(Module):
    """A subclass says in `_entries` what it holds."""

    def __getitem__(self, key):
        return self._entries()[key]

    def __len__(self):
        return len(self._entries())

    def __iter__(self):
        return iter(self._entries())

    def __contains__(self, key):
        return key in self._entries()

    def __delitem__(self, key):
        del self._entries()[key]

    def keys(self):
        return self._entries().keys()

    def values(self):
        return self._entries().values()

    def items(self):
        return self._entries().items()

    def pop(self, key):
        return self._entries().pop(key)

    def clear(self):
        self._entries().clear()


class ModuleDict(_Keyed):
    def __init__(self, modules=None):
        super().__init__()
        if modules is not None:
            self.update(modules)

    def _entries(self):
        return self._modules

    def __setitem__(self, key, module):
        self.add_module(key, module)

    def update(self, modules):
        for key, module in _pairs(modules, "ModuleDict.update"):
            self[key] = module


class ParameterDict(_Keyed):
    __real_names__ = "copy fromkeys get popitem setdefault __or__ __ror__ __ior__ __reversed__"

    def __init__(self, parameters=None):
        super().__init__()
        if parameters is not None:
            self.update(parameters)

    def _entries(self):
        return self._parameters

    def __getitem__(self, key):
        return getattr(self, key)

    def __setitem__(self, key, value):
        if not isinstance(value, torch.Tensor):
            __unsupported__("a ParameterDict that holds anything but tensors")
        self.register_parameter(key, _as_parameter(value))

    def update(self, parameters):
        pairs = _pairs(parameters, "ParametersDict.update")
        for key, value in sorted(pairs) if type(parameters) is dict else pairs:
            self[key] = value

    def extra_repr(self):
        return "\n".join([_entry_text(key, value, torch.Tensor.type) for key, value in self.items()])

    def __call__(self, input):
        raise RuntimeError("ParameterDict should not be called.")
