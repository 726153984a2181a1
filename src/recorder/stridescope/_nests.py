"""The program's own calls of torch.utils._pytree, with their trees as plain data.

src/bindings/nest/recorded.py is the other side.
"""

from __future__ import annotations

import inspect
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import torch
from torch.utils import _pytree as pytree

from ._privacy import without_folders

_FLATTENING = ("tree_flatten", "tree_flatten_with_path", "tree_leaves", "tree_leaves_with_path")
_MAPPING = ("tree_map", "tree_map_only", "tree_map_with_path")
FUNCTIONS = (
    *(getattr(pytree, name) for name in (*_FLATTENING, *_MAPPING)),
    pytree.tree_unflatten,
    pytree.TreeSpec.unflatten,
)

MOST_LEAVES = 500
LONGEST_TEXT = 120


class NestCall(NamedTuple):
    arguments: tuple[object, ...]
    subjects: tuple[object, object]  # The tree, and the list or function that goes with it.


class _Describer:
    def __init__(self, has_values: bool) -> None:
        self._has_values = has_values

    def leaf(self, value: Any, is_key: bool = False) -> tuple[object, ...]:
        if isinstance(value, torch.Tensor) and not value.is_nested:
            return "tensor", tuple(value.shape), str(value.dtype).removeprefix("torch.")
        if value is None or (type(value) in (bool, int, float, str) and (self._has_values or is_key)):
            return "plain", without_folders(value)[:LONGEST_TEXT] if isinstance(value, str) else value
        return "object", type(value).__name__

    def node(self, spec: Any, leaves: Iterator[object]) -> tuple[object, ...]:
        if spec.is_leaf():
            return self.leaf(next(leaves))
        kind, context = spec.type, spec.context
        children = [self.node(child, leaves) for child in _children_of(spec)]
        if kind in (dict, OrderedDict, defaultdict):
            keys = context[1] if kind is defaultdict else context
            return "dict", kind.__name__, [self.leaf(key, is_key=True) for key in keys], children
        if kind.__name__ == "namedtuple":
            return "fields", context.__name__, context._fields, children
        return "items", kind.__name__, children

    def tree(self, value: object, is_leaf: Any) -> tuple[object, ...]:
        leaves, spec = pytree.tree_flatten(value, is_leaf)
        return self.node(spec, iter(leaves))


def _children_of(spec: Any) -> list[Any]:
    return list(spec.children() if hasattr(spec, "children") else spec.children_specs)


def _leaves_as_in(spec: Any, value: object) -> Iterator[object]:
    """A leaf of a result may be a container, and a container of another type than it was."""
    if spec.is_leaf():
        yield value
        return
    for child, item in zip(_children_of(spec), pytree.tree_leaves(value, lambda each: each is not value)):
        yield from _leaves_as_in(child, item)


def nest_call(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], outcome: Any, has_values: bool
) -> NestCall | None:
    """`outcome` is what the call gave or raised. None for a tree that is too large."""
    name, describe = function.__name__, _Describer(has_values)
    given = inspect.signature(function).bind(*args, **kwargs).arguments
    if "leaves" in given:
        spec, flat = given.get("treespec") or given["self"], given["leaves"]
        if not isinstance(spec, pytree.TreeSpec) or spec.num_leaves > MOST_LEAVES:
            return None
        leaves = flat if isinstance(outcome, Exception) else _leaves_as_in(spec, outcome)
        shape = describe.node(spec, iter([None] * spec.num_leaves))
        return NestCall((name, shape, [], [describe.leaf(each) for each in leaves]), (spec, flat))
    tree, is_leaf = given["tree"], given.get("is_leaf")
    leaves, spec = pytree.tree_flatten(tree, is_leaf)
    if len(leaves) > MOST_LEAVES:
        return None
    shape, rests = describe.node(spec, iter(leaves)), given.get("rests", ())
    if isinstance(outcome, Exception):
        return NestCall(
            (name, shape, [describe.tree(each, is_leaf) for each in rests], []), (tree, next(iter(rests), None))
        )
    results = [describe.leaf(each) for each in _leaves_as_in(spec, outcome)] if name in _MAPPING else None
    return NestCall((name, shape, [], results), (tree, given.get("func")))
