"""Ops on jagged tensors. Most run on the values alone, whose axis n is the tensor's axis n + 1."""

from __future__ import annotations as _annotations

import torch
from torch.nested._jagged import NestedTensor
from torch.nn._support import as_one_step, as_steps, label

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


_RULES: dict[str, Callable[..., Any]] = {}


def _rule(names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A rule takes the op's name, the op and its arguments. It gives NotImplemented for a case that it lacks."""

    def register(rule: Callable[..., Any]) -> Callable[..., Any]:
        _RULES.update(dict.fromkeys(names.split(), rule))
        return rule

    return register


def run(name: str, op: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    writes = name.endswith("_")
    rule = _RULES.get(name.removesuffix("_"))
    is_plain = args and not any([isinstance(each, NestedTensor) for each in kwargs.values()]) and "out" not in kwargs
    if writes and (rule not in (_elementwise, _pairwise) or not isinstance(args[0], NestedTensor)):
        rule = None
    if rule not in (_question, _elementwise, _dropped, _pairwise, _transposed, _contiguous, _attention) and not all(
        map(_is_usual, args)
    ):
        rule = None
    try:
        result = rule(name, op, *args, **kwargs) if rule and is_plain else NotImplemented
    except TypeError:  # A rule knows only the usual spelling of its op's arguments.
        result = NotImplemented
    if result is NotImplemented:
        __unsupported__("{}{} on a nested tensor", "this use of " if rule else "", name)
    return result


def _is_usual(operand: Any) -> bool:
    """PyTorch has few ops for a tensor with gaps, or one that is ragged in another axis than 1."""
    if isinstance(operand, (list, tuple)):
        return all(map(_is_usual, operand))
    return not isinstance(operand, NestedTensor) or (operand._lengths is None and operand._ragged_idx == 1)


def _is_only_nested(x: Any, *others: Any) -> bool:
    return isinstance(x, NestedTensor) and not any([isinstance(each, NestedTensor) for each in others])


def _axis(x: NestedTensor, dim: Any, more: int = 0) -> int:
    """Counted from the batch. 0 also stands for a `dim` that is no axis."""
    return dim % (x.ndim + more) if type(dim) is int and -x.ndim - more <= dim < x.ndim + more else 0


def _wrapped(x: NestedTensor, values: Tensor) -> NestedTensor:
    return x if values is x._values else x._with_values(values)


@_rule("is_floating_point is_complex is_cuda is_cpu is_sparse is_leaf element_size")
def _question(name: str, op: Callable[..., Any], x: NestedTensor) -> Any:
    return op(x._values)


@_rule("is_tensor")
def _is_tensor(name: str, op: Callable[..., Any], x: Any) -> bool:
    return isinstance(x, NestedTensor)


@_rule(
    "abs neg exp log log1p sqrt rsqrt square reciprocal sin cos tanh sigmoid erf sign floor ceil round isnan isinf "
    "logical_not bitwise_not invert relu gelu silu clone detach float double half bfloat16 long int "
    "bool cpu zeros_like ones_like"
)
def _elementwise(name: str, op: Callable[..., Any], x: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not _is_only_nested(x, *args) or "memory_format" in kwargs:
        return NotImplemented
    return _wrapped(x, as_steps(op, x._values, *args, **kwargs))


@_rule("dropout")
def _dropped(name: str, op: Callable[..., Any], x: Any, /, p: float = 0.5, *args: Any, **kwargs: Any) -> Any:
    """Unlike a plain tensor, it is copied even where nothing is dropped."""
    is_training = args[0] if args else kwargs.get("training", kwargs.get("train", True))
    if (is_training and p != 0) or not isinstance(x, NestedTensor):
        return _elementwise(name, op, x, p, *args, **kwargs)
    return x._with_values(as_one_step(name, torch.clone, x._values))


@_rule("clamp to")
def _with_settings(name: str, op: Callable[..., Any], x: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not all([isinstance(each, (int, float, torch.dtype, type(None))) for each in (*args, *kwargs.values())]):
        return NotImplemented
    result = _elementwise(name, op, x, *args, **kwargs)
    return result if result.device == x.device else NotImplemented


@_rule("contiguous")
def _contiguous(name: str, op: Callable[..., Any], x: NestedTensor, **options: Any) -> Any:
    if options or x._ragged_idx != 1 and x._lengths is not None:
        return NotImplemented
    if x._lengths is None:
        return _wrapped(x, as_steps(op, x._values))
    return torch.nested.as_nested_tensor(x._sequences(x._values), layout=torch.jagged)


def _against_values(x: NestedTensor, other: Any) -> Any:
    """The other operand, laid out to meet the values."""
    if isinstance(other, NestedTensor):
        return other._values if other.shape[: x._ragged_idx + 1] == x.shape[: x._ragged_idx + 1] else NotImplemented
    if not isinstance(other, torch.Tensor):
        return other if isinstance(other, (int, float)) else NotImplemented
    if other.dim() > x.ndim:
        raise NotImplementedError("NYI: broadcasting NT with T with larger dim")
    trimmed = other
    while trimmed.dim() > 0 and len(trimmed) == 1:
        trimmed = trimmed.squeeze(0)
    if trimmed.dim() + 2 <= x.ndim:
        return trimmed
    is_per_sequence = other.dim() == x.ndim and other.shape[:2] == (len(x), 1)
    if not is_per_sequence or x._ragged_idx != 1 or x._lengths is not None:
        return NotImplemented
    return other.squeeze(1).repeat_interleave(x._offsets.diff(), 0)


@_rule("add sub mul div remainder pow maximum minimum eq ne lt le gt ge bitwise_and bitwise_or xor")
def _pairwise(name: str, op: Callable[..., Any], left: Any, right: Any, /, **options: Any) -> Any:
    x, other = (left, right) if isinstance(left, NestedTensor) else (right, left)
    met = _against_values(x, other)
    if met is not NotImplemented:
        values = as_steps(op, *((x._values, met) if x is left else (met, x._values)), **options)
        return x if name.endswith("_") else x._with_values(values)
    if not isinstance(other, torch.Tensor) or name.removesuffix("_") not in ("add", "sub", "mul", "div") or options:
        return NotImplemented
    is_nested = isinstance(other, NestedTensor)
    if not is_nested and other.dim() == x.ndim and len(other) == len(x):
        return NotImplemented
    shapes = " and ".join([str(tuple(each.shape) if is_nested else each.shape) for each in (left, right)])
    raise RuntimeError(f"cannot call binary pointwise function {name}.Tensor with inputs of shapes {shapes}")


@_rule("linear matmul layer_norm")
def _on_features(name: str, op: Callable[..., Any], x: Any, operand: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not _is_only_nested(x, operand, *args):
        return NotImplemented
    touched = len(operand) if name == "layer_norm" else 1
    if x.ndim - touched < 2 or (name != "layer_norm" and operand.dim() != 2):
        return NotImplemented
    if name != "layer_norm" and operand.size(1 if name == "linear" else 0) != x.shape[-1]:
        return NotImplemented
    return x._with_values(as_steps(op, x._values, operand, *args, **kwargs))


@_rule("rms_norm")
def _rms_normed(name: str, op: Callable[..., Any], x: Any, normalized_shape: Any, *args: Any, **kwargs: Any) -> Any:
    if not _is_only_nested(x, *args) or x.ndim - len(normalized_shape) < 2:
        return NotImplemented
    return x._with_values(op(x._values, normalized_shape, *args, **kwargs))


@_rule("embedding")
def _looked_up(name: str, op: Callable[..., Any], table: Tensor, x: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not _is_only_nested(x, table):
        return NotImplemented
    return x._with_values(as_steps(op, table, x._values, *args, **kwargs))


@_rule("softmax log_softmax")
def _softmax(name: str, op: Callable[..., Any], x: NestedTensor, dim: Any, dtype: Any = None) -> Any:
    axis = _axis(x, dim)
    if axis > 1:
        return x._with_values(as_steps(op, x._values, axis - 1, dtype))
    if axis != 1 or name != "softmax":
        return NotImplemented

    def within_sequences(values: Tensor) -> Tensor:
        return torch.cat([op(each, 0, dtype) for each in x._sequences(values)])

    return x._with_values(as_one_step(name, within_sequences, x._values))


@_rule("sum mean amax amin")
def _reduced(
    name: str, op: Callable[..., Any], x: NestedTensor, dim: Any = None, keepdim: bool = False, **rest: Any
) -> Any:
    if rest or (dim is None and (keepdim or name not in ("sum", "mean"))):
        return NotImplemented
    if dim is None:
        return label(as_steps(op, x._values), name.title() + "BackwardAutogradNestedTensor0")
    axis = _axis(x, dim[0] if isinstance(dim, (tuple, list)) and len(dim) == 1 else dim)
    if axis > 1:
        return x._with_values(as_steps(op, x._values, axis - 1, keepdim))
    if axis != 1 or not x.dtype.is_floating_point or not x._offsets.diff().all():
        return NotImplemented

    def each_sequence(values: Tensor) -> Tensor:
        result = torch.stack([op(each, 0, keepdim) for each in x._sequences(values)])
        return label(
            result, name.title() + {"sum": "BackwardAutogradNestedTensor1", "mean": "Backward1"}.get(name, "Backward0")
        )

    return as_one_step(name, each_sequence, x._values)


@_rule("transpose")
def _transposed(name: str, op: Callable[..., Any], x: NestedTensor, dim0: int, dim1: int) -> Any:
    first, second = _axis(x, dim0), _axis(x, dim1)
    if not (first and second):
        return NotImplemented
    ragged_axis = {first: second, second: first}.get(x._ragged_idx)
    return x._with_values(as_steps(op, x._values, first - 1, second - 1), ragged_axis)


@_rule("unsqueeze unflatten")
def _with_more_axes(name: str, op: Callable[..., Any], x: NestedTensor, dim: int, *sizes: Any, **named: Any) -> Any:
    axis = _axis(x, dim, name == "unsqueeze")
    if axis <= 1:
        return NotImplemented
    return x._with_values(as_steps(op, x._values, axis - 1, *sizes, **named))


@_rule("flatten")
def _flattened(name: str, op: Callable[..., Any], x: NestedTensor, start_dim: int = 0, end_dim: int = -1) -> Any:
    first, last = _axis(x, start_dim), _axis(x, end_dim)
    if not 1 < first <= last:
        return NotImplemented
    return _wrapped(x, as_steps(op, x._values, first - 1, last - 1))


@_rule("view reshape")
def _regrouped(name: str, op: Callable[..., Any], x: NestedTensor, *sizes: Any) -> Any:
    sizes = tuple(sizes[0]) if len(sizes) == 1 and isinstance(sizes[0], (tuple, list)) else sizes
    if len(sizes) < 3 or not x.is_contiguous():
        return NotImplemented
    if sizes[0] != len(x) or sizes[1] not in (-1, x._ragged_size):
        return NotImplemented
    return x._with_values(as_steps(op, x._values, (len(x._values), *sizes[2:])))


@_rule("chunk split")
def _pieces(name: str, op: Callable[..., Any], x: NestedTensor, sizes: Any, dim: int = 0) -> Any:
    if (axis := _axis(x, dim)) <= 1:
        return NotImplemented
    return tuple([x._with_values(piece) for piece in as_steps(op, x._values, sizes, axis - 1)])


@_rule("cat")
def _joined(name: str, op: Callable[..., Any], parts: Any, dim: int = 0) -> Any:
    x = parts[0]
    if not all([isinstance(each, NestedTensor) and each._ragged_size is x._ragged_size for each in parts]):
        return NotImplemented
    if (axis := _axis(x, dim)) <= 1:
        return NotImplemented
    return x._with_values(as_steps(op, [each._values for each in parts], axis - 1))


@_rule("scaled_dot_product_attention")
def _attention(name: str, op: Callable[..., Any], *inputs: Any, scale: float | None = None, **options: Any) -> Any:
    """Each sequence attends to its own keys. The operands are (batch, head, ragged, feature)."""
    fit = [isinstance(x, NestedTensor) and (x.ndim, x._ragged_idx, x._lengths) == (4, 2, None) for x in inputs]
    is_plain = options.pop("attn_mask", None) is None and not any(options.values())
    if not is_plain or fit != [True] * 3 or len(set(map(len, inputs))) > 1:
        return NotImplemented

    def attend(*values: Tensor) -> Tensor:
        sequences = zip(*[x._sequences(own) for x, own in zip(inputs, values)])
        return torch.cat([op(*parts, scale=scale).transpose(0, 1) for parts in sequences]).contiguous().transpose(0, 1)

    return inputs[0]._with_values(as_one_step(name, attend, *[x._values for x in inputs]))
