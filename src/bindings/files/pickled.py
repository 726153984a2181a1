"""Python values to and from the stored form of stored_values.hpp. A file never chooses code to run."""

from __future__ import annotations as _annotations

from collections import Counter, OrderedDict

import _files
import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NoReturn

    from numpy import ndarray
    from torch import Tensor

    from bindings.hints import Stored, __note__, __unsupported__


_DEEPEST = 100
_SPECIAL_METHODS = "__getstate__ __setstate__ __reduce__ __reduce_ex__ __getnewargs__".split()

# The classes that this run has saved or declared safe, by name. Only these are ever instantiated.
known_classes = {}


def name_of_class(kind: type) -> str:
    name = f"{kind.__module__}.{kind.__qualname__}"
    if "<locals>" in name:
        __unsupported__("saving an object of a class that is defined in a function")
    known_classes[name] = kind
    return name


def laid_out(array: ndarray) -> ndarray:
    """NumPy saves C order and Fortran order, and copies any other."""
    return array if array.flags.c_contiguous or array.flags.f_contiguous else array.copy()


def store(value: Any, depth: int = 0) -> Stored:
    kind = type(value)
    if value is None or kind in (bool, int, float, str, bytes):
        return value
    if kind in (torch.Tensor, torch.nn.Parameter):
        return "tensor", "" if kind is torch.Tensor else "torch.nn.Parameter", value, value.requires_grad
    if kind.__module__ == "numpy" and hasattr(value, "dtype"):
        is_array = kind.__name__ == "ndarray"
        return "tensor", "numpy.ndarray" if is_array else "numpy.generic", laid_out(value) if is_array else value, False
    if kind is torch.dtype:
        return "name", str(value), None, None
    if depth > _DEEPEST:
        __unsupported__(f"saving a value that contains itself, or is more than {_DEEPEST} levels deep,")
    shape, name, children, keys = _parts(value, kind)
    return shape, name, [store(child, depth + 1) for child in children], [store(key, depth + 1) for key in keys]


def _parts(value: Any, kind: type) -> tuple[str, str, Iterable[Any], Iterable[Any] | None]:
    if kind in (list, tuple):
        return kind.__name__, "", value, ()
    if kind in (dict, OrderedDict):
        return "dict" if kind is dict else "ordered", "", value.values(), value
    if kind is set:
        return "list", "set", value, ()
    if kind is torch.Size:
        return "tuple", "torch.Size", value, ()
    if kind is torch.device:
        return "tuple", "torch.device", [value.type] if value.index is None else [value.type, value.index], ()
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return "namedtuple", name_of_class(kind), value, kind._fields
    is_plain = not any(_files.is_native_class(base) for base in kind.__mro__[:-1]) and kind not in (object, Pickled)
    is_ours = kind.__module__ == "__main__" or isinstance(value, torch.nn.Module)
    if not (is_plain and is_ours) or any(name in vars(base) for base in kind.__mro__[:-1] for name in _SPECIAL_METHODS):
        __unsupported__(f"saving an object of type {kind.__name__}")
    if isinstance(value, torch.nn.Module):
        __note__(
            "A whole module that is saved here loads only here. Its state_dict() makes a file that PyTorch loads too."
        )
    return "object", name_of_class(kind), vars(value).values(), vars(value)


class Pickled:
    """Stands for an object whose class is known only by name. It has the saved attributes, and no behaviour."""

    def __init__(self, name: str, attributes: dict[str, Any]) -> None:
        __note__(f"The file names {name}. It is shown by name with its saved attributes; nothing in a file is run.")
        self._class_name, self._attributes = name, attributes

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        saved = self._attributes
        for table in (saved, *[saved.get(table, ()) for table in ("_parameters", "_buffers", "_modules")]):
            if name in table:
                return table[name]
        self._refuse()

    def state_dict(self) -> dict[str, Tensor]:
        if "_parameters" not in self._attributes:
            self._refuse()
        skipped = self._attributes.get("_non_persistent_buffers_set", ())
        own = [*self._parameters.items(), *[entry for entry in self._buffers.items() if entry[0] not in skipped]]
        state = OrderedDict((name, tensor.detach()) for name, tensor in own if tensor is not None)
        for prefix, child in self._modules.items():
            if child is not None:
                state.update((f"{prefix}.{name}", tensor) for name, tensor in child.state_dict().items())
        return state

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        __unsupported__(f"running the code of {self._class_name}, which a file names,")

    __call__ = __getitem__ = __iter__ = __len__ = _refuse

    def __repr__(self) -> str:
        return f"<{self._class_name}, known by name>"


def restore(stored: Stored) -> Any:
    if type(stored) is not tuple:
        return stored
    shape, name, contents, keys = stored
    if shape == "tensor":
        return _restore_tensor(name, contents, keys)
    if shape == "number":
        import numpy

        return getattr(numpy, name.removeprefix("numpy."))(contents)
    if shape == "name":
        dtypes = (torch.bool, torch.uint8, torch.int8, torch.short, torch.int, torch.long)
        dtypes += (torch.half, torch.bfloat16, torch.float, torch.double)
        return next((dtype for dtype in dtypes if str(dtype) == name), None) or Pickled(name, {})
    children = [restore(child) for child in contents]
    if shape in ("list", "tuple", "namedtuple"):
        return _restore_sequence(shape, name, children)
    entries = dict(zip([restore(key) for key in keys], children))
    if shape == "object" and name in known_classes:
        made = object.__new__(known_classes[name])
        vars(made).update(entries)
        return made
    if shape == "object":
        return Pickled(name, entries)
    if name == "collections.Counter":
        return Counter(entries)
    if name:
        __note__(f"The file's {name} is loaded as a plain dict.")
    return OrderedDict(entries) if shape == "ordered" else entries


def _restore_tensor(name: str, tensor: Tensor, requires_grad: bool) -> Tensor:
    if name == "numpy.ndarray":
        return tensor.numpy()
    if name == "torch.nn.Parameter":
        return torch.nn.Parameter(tensor, requires_grad)
    return tensor.requires_grad_() if requires_grad else tensor


def _restore_sequence(shape: str, name: str, children: list[Any]) -> Any:
    if name == "torch.nn.utils.rnn.PackedSequence":
        return torch.nn.utils.rnn.PackedSequence(*children)
    if name == "torch.device":
        return torch.device(*children)
    if hasattr(known_classes.get(name), "_fields"):
        return known_classes[name](*children)
    make = {"": list if shape == "list" else tuple, "set": set, "frozenset": frozenset, "torch.Size": torch.Size}.get(
        name
    )
    if make is None:
        __note__(f"The file's {name} is loaded as a plain {shape}.")
    return (make or (list if shape == "list" else tuple))(children)
