"""A pytree call that real PyTorch made, made again on stand-ins. src/recorder/stridescope/_nests.py describes it."""

from __future__ import annotations as _annotations

from collections import OrderedDict, defaultdict, deque, namedtuple

import torch
from torch.utils import _pytree as pytree

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import Any

    from bindings.hints import Tree

_SEQUENCES = {"list": list, "tuple": tuple, "deque": deque}
_classes: dict[Any, Any] = {}


def _holder_class(name: str) -> Any:
    if name not in _classes:
        kind = _classes[name] = type(name, (), {"__init__": lambda self, items: setattr(self, "items", items)})
        pytree.register_pytree_node(kind, lambda node: (node.items, None), lambda items, _: kind(items))
    return _classes[name]


def _stand_in(node: Any) -> Tree:
    kind, name, *rest = node
    if kind == "plain":
        return name
    if kind == "tensor":
        dtype = getattr(torch, rest[0], None)
        is_known = isinstance(dtype, torch.dtype)
        return torch.empty(name, dtype=dtype, device="meta") if is_known else _stand_in(("object", "Tensor"))
    if kind == "object":
        return type(name, (), {})()
    children = [_stand_in(child) for child in rest[-1]]
    if kind == "dict":
        entries = zip([_stand_in(key) for key in rest[0]], children)
        return defaultdict(None, entries) if name == "defaultdict" else {"dict": dict}.get(name, OrderedDict)(entries)
    if kind == "fields":
        return _classes.setdefault((name, rest[0]), namedtuple(name, rest[0]))(*children)
    return (_SEQUENCES.get(name) or _holder_class(name))(children)


def nest_call(op: str, tree: Any, rests: list[Any], leaves: list[Any] | None) -> None:
    """`leaves` are those of the result. A flattening has none."""
    node = pytree._read(_stand_in(tree))
    given = [_stand_in(each) for each in rests or leaves or ()]
    if leaves is None:
        pytree._flatten(op, node.value, None)
    elif op.endswith("unflatten"):
        pytree._unflatten(op, pytree._spec_of(node), given, None)
    elif rests:
        pytree._results(op, lambda *_: None, node, given)
    else:
        pytree._mapped(op, node, given)
