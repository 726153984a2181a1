"""torch.utils._pytree, which keeps the order of insertion."""

from __future__ import annotations as _annotations

from collections import OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass as _dataclass

import _trees
import torch
from _trees import Difference as _Difference
from _trees import Node as _Node

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any, NoReturn

    from bindings.hints import Route, Tree, __unsupported__


__real_names__ = (
    "BUILTIN_TYPES ConstantNode Context KeyEntry KeyPath NodeDef PyTree SUPPORTED_NODES arg_tree_leaves is_structseq "
    "register_constant register_dataclass treespec_dict treespec_dumps treespec_loads treespec_pprint treespec_tuple "
    "_register_pytree_node"
)

_DICTS = (dict, OrderedDict, defaultdict)
_BUILT_IN = (tuple, list, namedtuple, deque, *_DICTS)

# For each type: how to take one apart into (children, context), and how to put those together again.
_REGISTRY = {
    tuple: (lambda node: (node, None), lambda children, _: tuple(children)),
    list: (lambda node: (node, None), lambda children, _: children),
    torch.Size: (lambda node: (node, None), lambda children, _: tuple(children)),
    namedtuple: (lambda node: (node, type(node)), lambda children, kind: kind(*children)),
    deque: (lambda node: (node, node.maxlen), lambda children, maxlen: deque(children, maxlen)),
    dict: (lambda node: (node.values(), list(node)), lambda children, keys: dict(zip(keys, children))),
    OrderedDict: (lambda node: (node.values(), list(node)), lambda children, keys: OrderedDict(zip(keys, children))),
    defaultdict: (
        lambda node: (node.values(), [node.default_factory, list(node)]),
        lambda children, context: defaultdict(context[0], zip(context[1], children)),
    ),
}


def register_pytree_node(
    cls: type,
    flatten_fn: Callable[..., Any],
    unflatten_fn: Callable[..., Any],
    *,
    serialized_type_name: str | None = None,
    **options: Any,
) -> None:
    if options:
        __unsupported__("the argument '{}' of register_pytree_node", next(iter(options)))
    if cls in _REGISTRY:
        raise ValueError(f"{cls} is already registered as pytree node.")
    _REGISTRY[cls] = flatten_fn, unflatten_fn


def _kind_of(value: Tree) -> type | Callable[..., Any]:
    kind = type(value)
    if kind.__module__ == "torch.return_types" and kind not in _REGISTRY:
        _REGISTRY[kind] = lambda node: (node, None), lambda children, _: kind(*children)
    return namedtuple if kind not in _REGISTRY and _trees.is_named_tuple(value) else kind


def tree_is_leaf(tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> bool:
    return bool(is_leaf and is_leaf(tree)) or _kind_of(tree) not in _REGISTRY


def _read(value: Tree, is_leaf: Callable[[Any], bool] | None = None) -> _Node:
    if tree_is_leaf(value, is_leaf):
        return _Node(value)
    kind = _kind_of(value)
    children, context = _REGISTRY[kind][0](value)
    keys = list(value) if kind in _DICTS else value._fields if kind is namedtuple else None
    node = _Node(value, [_read(child, is_leaf) for child in children], keys, None, kind is namedtuple)
    node.kind, node.context = kind, context
    return node


class TreeSpec:
    __module__ = "torch.utils._pytree"

    def __init__(self, node: _Node) -> None:
        is_leaf = node.children is None
        self._node = node
        self.type, self.context = (None, None) if is_leaf else (node.kind, node.context)
        self.children_specs = [] if is_leaf else [_spec_of(child) for child in node.children]
        self.num_leaves = node.leaf_count
        self.num_children = len(self.children_specs)
        self.num_nodes: int = 1 + sum([child.num_nodes for child in self.children_specs])

    def is_leaf(self) -> bool:
        return self.type is None

    def children(self) -> list[TreeSpec]:
        return list(self.children_specs)

    def child(self, index: int) -> TreeSpec:
        return self.children_specs[index]

    def flatten_up_to(self, tree: Tree) -> list[Any]:
        return _flatten_up_to("flatten_up_to", self._node, tree, (None, 0))

    def unflatten(self, leaves: Iterable[Any]) -> Tree:
        return _unflatten("unflatten", self, leaves, None)

    def __repr__(self, indent: int = 0) -> str:
        if self.is_leaf():
            return "*"
        children = (",\n" + " " * (indent + 2)).join([child.__repr__(indent + 2) for child in self.children_specs])
        return f"TreeSpec({self.type.__name__}, {self.context}, [{children}])"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TreeSpec):
            return NotImplemented
        return (self.type, self.context, self.children_specs) == (other.type, other.context, other.children_specs)

    def __hash__(self) -> int:
        return hash((self.num_nodes, self.num_leaves))


class LeafSpec(TreeSpec):
    __module__ = "torch.utils._pytree"

    def __init__(self) -> None:
        super().__init__(_Node(None))


def _spec_of(node: _Node) -> TreeSpec:
    return _LEAF if node.children is None else TreeSpec(node)


_LEAF = LeafSpec()


def treespec_leaf() -> TreeSpec:
    return _LEAF


def _rebuild(node: _Node, leaves: Iterator[Any]) -> Tree:
    if node.children is None:
        return next(leaves)
    return _REGISTRY[node.kind][1]([_rebuild(child, leaves) for child in node.children], node.context)


def _flatten(op: str, tree: Tree, is_leaf: Callable[[Any], bool] | None) -> tuple[list[Any], _Node]:
    node = _read(tree, is_leaf)
    leaves = node.leaves()
    _trees.show_flatten(op, (node, 0), leaves, False)
    return leaves, node


def tree_flatten(tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> tuple[list[Any], TreeSpec]:
    leaves, node = _flatten("tree_flatten", tree, is_leaf)
    return leaves, _spec_of(node)


def tree_leaves(tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> list[Any]:
    return _flatten("tree_leaves", tree, is_leaf)[0]


def tree_iter(tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> Iterator[Any]:
    yield from _read(tree, is_leaf).leaves()


def tree_structure(tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> TreeSpec:
    return _spec_of(_read(tree, is_leaf))


def _unflatten(op: str, spec: TreeSpec, leaves: Iterable[Any], spec_argument: int | None) -> Tree:
    leaves = leaves if isinstance(leaves, (list, tuple)) else list(leaves)
    if len(leaves) != spec.num_leaves:
        error = ValueError(
            f"treespec.unflatten(leaves): `leaves` has length {len(leaves)} "
            f"but the spec refers to a pytree that holds {spec.num_leaves} items ({spec})."
        )
        raise _trees.count_error(error, op, spec._node, leaves, spec_argument, 0)
    result = _rebuild(spec._node, iter(leaves))
    _trees.show_pack(op, (spec._node, spec_argument), result, False, leaves, 0)
    return result


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> Tree:
    if isinstance(treespec, TreeSpec):
        return _unflatten("tree_unflatten", treespec, leaves, 1)
    if isinstance(leaves, TreeSpec):
        return _unflatten("tree_unflatten", leaves, treespec, None)
    raise TypeError(f"Expected `treespec` to be an instance of PyTreeSpec but got item of type {type(treespec)}.")


def _differ(kind: str, message: str) -> NoReturn:
    raise _Difference(kind, ValueError(message))


def _children_like(node: _Node, value: Tree) -> Iterable[tuple[int, Tree]]:
    """The children of `value`, each with its position there, in the order of those of `node`."""
    kind = _kind_of(value)
    are_dicts = node.kind in _DICTS and kind in _DICTS
    if kind != node.kind and not are_dicts:
        subject = "Node type" if node.kind in _BUILT_IN else "Type"
        message = f"{subject} mismatch; expected {node.kind!r}, but got {kind!r}."
        _differ("type" if kind in _REGISTRY else "leaf", message)
    children, context = _REGISTRY[kind][0](value)
    if len(children) != len(node.children):
        _differ("length", f"Node arity mismatch; expected {len(node.children)}, but got {len(children)}.")
    if are_dicts:
        wanted, given = set(node.keys), set(value)
        if wanted != given:
            lists = [("missing", wanted - given), ("extra", given - wanted)]
            _differ(
                "keys", "Node keys mismatch" + "".join(f"; {what} key(s): {keys}" for what, keys in lists if keys) + "."
            )
        positions = {key: at for at, key in enumerate(value)}
        return [(positions[key], value[key]) for key in node.keys]
    if kind not in _BUILT_IN and context != node.context:
        _differ("type", f"Node context mismatch for custom node type {kind!r}.")
    if kind is not deque and context != node.context:
        _differ(
            "type", f"Node context mismatch for node type {kind!r}; expected {node.context!r}, but got {context!r}."
        )
    return enumerate(children)


def _gather(node: _Node, value: Tree, found: list[Any]) -> None:
    if node.children is None:
        found.append(value)
        return
    for at, (position, child) in enumerate(_children_like(node, value)):
        try:
            _gather(node.children[at], child, found)
        except _Difference as difference:
            raise difference.below(at, position) from None


def _flatten_up_to(op: str, node: _Node, tree: Tree, arguments: tuple[int | None, ...]) -> list[Any]:
    found = []
    try:
        _gather(node, tree, found)
    except _Difference as difference:
        _trees.show_difference(op, (node, _read(tree)), arguments, difference, difference.error)
        raise difference.error from None
    return found


def _as_called_by_user(func: Callable[..., Any]) -> Callable[..., Any]:
    """An op such as torch.clone leaves no step when library code calls it."""
    return (lambda *args: torch._as_steps(func, *args)) if type(func) is type(len) else func


def _results(
    op: str, func: Callable[..., Any], node: _Node, rests: Sequence[Tree], *first_columns: Iterable[Any]
) -> list[Any]:
    others = [_flatten_up_to(op, node, rest, (1, at + 2)) for at, rest in enumerate(rests)]
    func = _as_called_by_user(func)
    return [func(*group) for group in zip(*first_columns, node.leaves(), *others)]


def _mapped(op: str, node: _Node, leaves: list[Any], func_argument: int = 0) -> Tree:
    result = _rebuild(node, iter(leaves))
    _trees.show_map(op, (node, func_argument + 1), result, False, leaves, func_argument)
    return result


def tree_map(func: Callable[..., Any], tree: Tree, *rests: Tree, is_leaf: Callable[[Any], bool] | None = None) -> Tree:
    node = _read(tree, is_leaf)
    return _mapped("tree_map", node, _results("tree_map", func, node, rests))


def tree_map_(func: Callable[..., Any], tree: Tree, *rests: Tree, is_leaf: Callable[[Any], bool] | None = None) -> Tree:
    _results("tree_map_", func, _read(tree, is_leaf), rests)
    return tree


def map_only(
    chosen: type | tuple[type, ...] | Callable[[Any], bool], /
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    is_chosen = (lambda leaf: isinstance(leaf, chosen)) if isinstance(chosen, (type, tuple)) else chosen
    if not callable(is_chosen):
        raise TypeError("Argument must be a type, a tuple of types, or a callable.")
    return lambda func: lambda leaf: func(leaf) if is_chosen(leaf) else leaf


def tree_map_only(
    chosen: type | tuple[type, ...] | Callable[[Any], bool],
    /,
    func: Callable[..., Any],
    tree: Tree,
    is_leaf: Callable[[Any], bool] | None = None,
) -> Tree:
    node = _read(tree, is_leaf)
    return _mapped("tree_map_only", node, list(map(map_only(chosen)(_as_called_by_user(func)), node.leaves())), 1)


def tree_map_only_(
    chosen: type | tuple[type, ...] | Callable[[Any], bool],
    /,
    func: Callable[..., Any],
    tree: Tree,
    is_leaf: Callable[[Any], bool] | None = None,
) -> Tree:
    return tree_map_(map_only(chosen)(func), tree, is_leaf=is_leaf)


def tree_all(pred: Callable[[Any], bool], tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> bool:
    return all(map(pred, tree_iter(tree, is_leaf)))


def tree_any(pred: Callable[[Any], bool], tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> bool:
    return any(map(pred, tree_iter(tree, is_leaf)))


def tree_all_only(
    kinds: type | tuple[type, ...],
    /,
    pred: Callable[[Any], bool],
    tree: Tree,
    is_leaf: Callable[[Any], bool] | None = None,
) -> bool:
    return all(pred(leaf) for leaf in tree_iter(tree, is_leaf) if isinstance(leaf, kinds))


def tree_any_only(
    kinds: type | tuple[type, ...],
    /,
    pred: Callable[[Any], bool],
    tree: Tree,
    is_leaf: Callable[[Any], bool] | None = None,
) -> bool:
    return any(pred(leaf) for leaf in tree_iter(tree, is_leaf) if isinstance(leaf, kinds))


@_dataclass(frozen=True)
class SequenceKey:
    idx: int

    def __str__(self) -> str:
        return f"[{self.idx!r}]"

    def get(self, sequence: Sequence[Any]) -> Tree:
        return sequence[self.idx]


@_dataclass(frozen=True)
class MappingKey:
    key: object

    def __str__(self) -> str:
        return f"[{self.key!r}]"

    def get(self, mapping: Mapping[Any, Any]) -> Tree:
        return mapping[self.key]


@_dataclass(frozen=True)
class GetAttrKey:
    name: str

    def __str__(self) -> str:
        return "." + self.name

    def get(self, obj: Tree) -> Tree:
        return getattr(obj, self.name)


def _key_to_child(node: _Node, at: int) -> SequenceKey | MappingKey | GetAttrKey:
    if node.keys is not None:
        return (GetAttrKey if node.has_fields else MappingKey)(node.keys[at])
    if not isinstance(node.value, (list, tuple, deque)):
        raise ValueError(
            f"Did not find a flatten_with_keys_fn for type: {node.kind}. "
            "Please pass a flatten_with_keys_fn argument to register_pytree_node."
        )
    return SequenceKey(at)


def tree_flatten_with_path(
    tree: Tree, is_leaf: Callable[[Any], bool] | None = None
) -> tuple[list[tuple[Route, Any]], TreeSpec]:
    leaves, node = _flatten("tree_flatten_with_path", tree, is_leaf)
    return list(zip(node.paths(_key_to_child), leaves)), _spec_of(node)


def tree_leaves_with_path(tree: Tree, is_leaf: Callable[[Any], bool] | None = None) -> list[tuple[Route, Any]]:
    leaves, node = _flatten("tree_leaves_with_path", tree, is_leaf)
    return list(zip(node.paths(_key_to_child), leaves))


def tree_map_with_path(
    func: Callable[..., Any], tree: Tree, *rests: Tree, is_leaf: Callable[[Any], bool] | None = None
) -> Tree:
    node = _read(tree, is_leaf)
    return _mapped(
        "tree_map_with_path", node, _results("tree_map_with_path", func, node, rests, node.paths(_key_to_child))
    )


def keystr(kp: Route) -> str:
    return "".join(map(str, kp))


def key_get(obj: Tree, kp: Route) -> Tree:
    for key in kp:
        obj = key.get(obj)
    return obj
