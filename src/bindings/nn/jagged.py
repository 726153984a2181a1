"""Nested tensors of the jagged layout: the sequences end to end as `values`, and where each starts as `offsets`."""

from __future__ import annotations as _annotations

import operator

import torch
from torch.nested import _steps
from torch.nn._support import as_one_step, as_steps, intercept_ops, label, step_if_failing

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, NoReturn, Self

    from torch import Tensor

    from bindings.hints import Device, Index, __unsupported__


class SymInt:
    """The size of a ragged axis. It stands for all of its lengths, so it has a name and no value."""

    __module__ = "torch"
    __real_names__ = " ".join(
        [f"__{side}{op}__" for op in "add sub mul truediv floordiv mod".split() for side in ("", "r")]
    )
    _count = 0

    def __init__(self) -> None:
        SymInt._count += 1
        self._name = f"j{SymInt._count}"

    def __repr__(self) -> str:
        return self._name

    def _refuse(self, *other: object) -> NoReturn:
        __unsupported__("using the size of a ragged axis as a number")

    __int__ = __index__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse


class Size(tuple):
    __module__ = "torch"
    __real_names__ = "numel"

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"

    def __getitem__(self, index: int | slice) -> Size | SymInt | int:
        found = tuple(self)[index]
        return Size(found) if isinstance(index, slice) else found  # type: ignore[return-value]


class NestedTensor(torch.Tensor):
    """The ops that it inherits arrive at `_run_op`. With `_lengths`, there are gaps between the sequences."""

    __module__ = "torch.nested._internal.nested_tensor"
    is_nested = True
    layout = torch.jagged

    def __new__(cls, *parts: Any) -> Self:
        return _steps.new_instance(cls)

    def __init__(
        self, values: Tensor, offsets: Tensor, longest: int, lengths: Tensor | None = None, ragged_axis: int = 1
    ) -> None:
        self._values, self._offsets, self._longest = values, offsets, longest
        self._lengths, self._ragged_idx = lengths, ragged_axis
        # Tensors that were given the same offsets have the same ragged size.
        source = offsets if lengths is None else lengths
        self._ragged_size = source._ragged_size = vars(source).get("_ragged_size") or SymInt()

    def _with_values(self, values: Tensor, ragged_axis: int | None = None) -> NestedTensor:
        return NestedTensor(values, self._offsets, self._longest, self._lengths, ragged_axis or self._ragged_idx)

    @staticmethod
    def _run_op(name: str, op: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        from torch.nested._ops import run

        return step_if_failing(name, lambda: run(name, op, args, kwargs), *map(_shown, args))

    dtype = property(lambda self: self._values.dtype)
    device = property(lambda self: self._values.device)
    requires_grad = property(lambda self: self._values.requires_grad)
    ndim = property(lambda self: self._values.dim() + 1)

    @property
    def shape(self) -> Size:
        sizes = [len(self), *self._values.shape]
        sizes[self._ragged_idx] = self._ragged_size
        return Size(sizes)

    def size(self, dim: int | None = None) -> Size | SymInt | int:
        if dim is None:
            return self.shape
        self._values[None].size(dim)
        return self.shape[dim]

    def dim(self) -> int:
        return self.ndim

    def numel(self) -> int:
        if self._lengths is None:
            return self._values.numel()
        return sum([each.numel() for each in self._sequences(self._values)])

    def is_contiguous(self) -> bool:
        return self._lengths is None and self._values.is_contiguous()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __repr__(self) -> str:
        if not self._values.is_leaf:
            __unsupported__("printing a nested tensor that has a grad_fn")
        tracking = "requires_grad=True, " if self.requires_grad else ""
        start = f"NestedTensor(size={tuple(self.shape)}, offsets={self._offsets}"
        return f"{start}, {tracking}contiguous={self.is_contiguous()})"

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec)

    def values(self) -> Tensor:
        return as_one_step("values", lambda values: label(values[...], "NestedGetValuesBackward0"), self._values)

    def offsets(self) -> Tensor:
        return self._offsets

    def lengths(self) -> Tensor | None:
        return self._lengths

    def _sequences(self, values: Tensor) -> tuple[Tensor, ...]:
        counts = self._offsets.diff() if self._lengths is None else self._lengths
        spans = zip(self._offsets.tolist(), counts.tolist())
        return tuple([values.narrow(self._ragged_idx - 1, start, count) for start, count in spans])

    def unbind(self, dim: int = 0) -> tuple[Tensor, ...]:
        def cut(values: Tensor) -> tuple[Tensor, ...]:
            if dim not in (0, -self.ndim):
                raise RuntimeError("unbind(): only supported for NestedTensor on dim=0")
            return tuple([label(each, "UnbindBackwardAutogradNestedTensor0") for each in self._sequences(values)])

        return as_one_step("unbind", cut, self._values)

    def __iter__(self) -> Iterator[Tensor]:
        return (torch._without_steps(self.__getitem__, position) for position in range(len(self)))

    def __getitem__(self, key: Index) -> Tensor:
        first, *rest = key if isinstance(key, tuple) and key else (key,)
        if type(first) is not int:
            __unsupported__("indexing a nested tensor by anything but the number of a sequence")

        def pick(values: Tensor) -> Tensor:
            sequence = label(self._sequences(values)[first], "SelectBackwardAutogradNestedTensor0")
            return sequence[tuple(rest)] if rest else sequence

        return as_one_step("getitem", pick, self._values)

    def to_padded_tensor(self, padding: float | None = None, output_size: Sequence[int] | None = None) -> Tensor:
        return step_if_failing("to_padded_tensor", lambda: self._padded(padding, output_size), self._values)

    def _padded(self, padding: float | None, output_size: Sequence[int] | None) -> Tensor:
        if padding is None:
            raise TypeError('to_padded_tensor() missing 1 required positional arguments: "padding"')
        if self._lengths is not None:
            raise RuntimeError("to_padded_tensor(): not supported for nested tensors with holes")
        if self._ragged_idx != 1:
            __unsupported__("padding a nested tensor that is ragged in another axis than 1")
        length = self._longest
        if output_size is not None:
            if len(output_size) != self.ndim or (output_size[0], *output_size[2:]) != (len(self), *self.shape[2:]):  # type: ignore[misc]
                __unsupported__("an output_size that changes more than the ragged axis")
            length = output_size[1]
        return as_steps(_steps.to_padded_tensor, self._values, self._offsets.tolist(), length, padding)

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        __unsupported__("autograd on a nested tensor")

    requires_grad_ = detach_ = backward = set_ = _refuse
    data = grad = property(_refuse)


intercept_ops(NestedTensor)


def _shown(operand: Any) -> Any:
    if isinstance(operand, (list, tuple)):
        return [_shown(each) for each in operand]
    return operand._values if isinstance(operand, NestedTensor) else operand


def _checked(function: Callable[..., NestedTensor]) -> Callable[..., NestedTensor]:
    """Decorates a function whose own errors are steps too."""

    def checked(*args: Any, **kwargs: Any) -> Any:
        return step_if_failing(function.__name__, lambda: function(*args, **kwargs), *args, *kwargs.values())

    checked.__name__ = function.__name__
    return checked


def _operator(name: str, op: str, is_reflected: bool = False) -> Callable[..., Any]:
    """Tensor's own operators decline an operand that is nested."""
    function = getattr(operator, name + "_" if name in ("and", "or") else name)
    if is_reflected:
        return lambda self, other: self._run_op(op, function, other, self)
    return lambda self, *others: self._run_op(op, function, self, *others)


for (
    _pair
) in "add sub mul truediv:div floordiv:floor_divide mod:remainder pow and:bitwise_and or:bitwise_or matmul".split():
    _name, _, _op = _pair.partition(":")
    setattr(NestedTensor, f"__{_name}__", _operator(_name, _op or _name))
    setattr(NestedTensor, f"__r{_name}__", _operator(_name, _op or _name, True))
    setattr(NestedTensor, f"__i{_name}__", _operator("i" + _name, (_op or _name) + "_"))
for _name in "eq ne lt le gt ge invert xor lshift rshift".split():
    setattr(NestedTensor, f"__{_name}__", _operator(_name, _name))


def to_padded_tensor(input: NestedTensor, padding: float, output_size: Sequence[int] | None = None) -> Tensor:
    if not isinstance(input, NestedTensor):
        __unsupported__("to_padded_tensor on a tensor that is not nested")
    return input.to_padded_tensor(padding, output_size)


def _offsets_of(lengths: Sequence[int], device: Device) -> Tensor:
    return torch.tensor([0, *lengths], device=device).cumsum(0)


def _check_sequences(sequences: list[Tensor]) -> None:
    if not sequences:
        raise RuntimeError("Cannot construct a nested tensor from an empty tensor list")
    for name, found in (("dtype", {each.dtype for each in sequences}), ("dim", {each.dim() for each in sequences})):
        if len(found) > 1:
            raise RuntimeError(f"When constructing a nested tensor, all tensors in list must have the same {name}")
    if sequences[0].dim() == 0:
        raise RuntimeError("Cannot construct a nested tensor from a list of zero-dim tensors")
    ragged = [axis for axis, sizes in enumerate(zip(*[each.shape for each in sequences])) if len(set(sizes)) > 1]
    if len(ragged) > 1:
        raise RuntimeError(
            "Cannot represent given tensor list as a nested tensor with the jagged layout. Note that the jagged layout "
            "only allows for a single ragged dimension. For example: (B, *, D_0, D_1, ..., D_N), with ragged * dim."
        )
    if ragged not in ([], [0]):
        __unsupported__("a nested tensor whose sequences are ragged in another axis than their first")


def _from_list(
    step: Callable[..., Any],
    source: Tensor | Sequence[Tensor],
    sequences: list[Tensor],
    layout: torch.layout | None,
    dtype: torch.dtype | None,
    device: Device | None,
) -> NestedTensor:
    if layout is not torch.jagged:
        __unsupported__("a nested tensor without layout=torch.jagged")

    def build() -> tuple[Tensor, list[int]]:
        _check_sequences(sequences)
        return torch.cat(sequences).to(device, dtype).contiguous(), [len(each) for each in sequences]

    values = as_steps(step, source, build)
    lengths = [len(each) for each in sequences]
    return NestedTensor(values, _offsets_of(lengths, values.device), max(lengths))


def nested_tensor(
    tensor_list: list[Tensor],
    *,
    dtype: torch.dtype | None = None,
    layout: torch.layout | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> NestedTensor:
    sequences = [torch.as_tensor(each).detach() for each in tensor_list]
    nested = _from_list(_steps.nested_tensor, tensor_list, sequences, layout, dtype, device)
    nested._values.requires_grad_(requires_grad)
    return nested


def as_nested_tensor(
    ts: Tensor | Sequence[Tensor],
    dtype: torch.dtype | None = None,
    device: Device | None = None,
    layout: torch.layout | None = None,
) -> NestedTensor:
    if type(ts) is torch.Tensor and layout is torch.jagged and ts.dim() > 1:
        count, length = ts.shape[:2]
        rows = as_steps(
            _steps.as_nested_tensor, ts, lambda: (ts.contiguous().flatten(0, 1).to(device, dtype), [length] * count)
        )
        return NestedTensor(rows, _offsets_of([length] * count, rows.device), length)
    if not isinstance(ts, (list, tuple)) or not all([isinstance(each, torch.Tensor) for each in ts]):
        __unsupported__("as_nested_tensor on anything but a list of tensors")
    return _from_list(_steps.as_nested_tensor, ts, list(ts), layout, dtype, device)


@_checked
def nested_tensor_from_jagged(
    values: Tensor,
    offsets: Tensor | None = None,
    lengths: Tensor | None = None,
    jagged_dim: int | None = None,
    min_seqlen: int | None = None,
    max_seqlen: int | None = None,
) -> NestedTensor:
    if offsets is None and lengths is None:
        raise RuntimeError("nested_tensor_from_jagged(): At least one of offsets or lengths is required.")
    if jagged_dim not in (None, 1):
        __unsupported__("a nested tensor that is made ragged in another axis than 1")
    if offsets is None:
        offsets, lengths = _offsets_of(lengths.tolist(), values.device), None
    starts, counts = offsets.tolist(), (offsets.diff() if lengths is None else lengths).tolist()
    is_inside = all([0 <= start <= start + count <= len(values) for start, count in zip(starts, counts)])
    is_whole = lengths is not None or (starts[0] == 0 and starts[-1] == len(values))
    if offsets.is_floating_point() or not (counts and len(counts) == len(starts) - 1 and is_inside and is_whole):
        __unsupported__("offsets that do not rise from 0 to the number of values")
    # The picture of a jagged tensor has no gaps.
    if lengths is None:
        shared = as_steps(_steps.nested_tensor_from_jagged, values, lambda: (values[...], counts))
    else:
        shared = as_one_step("nested_tensor_from_jagged", lambda values: values[...], values)
    # Not told the longest length, PyTorch pads to the total.
    return NestedTensor(shared, offsets, len(values) if max_seqlen is None else max_seqlen, lengths)


@_checked
def narrow(
    tensor: Tensor, dim: int, start: int | Tensor, length: int | Tensor, layout: torch.layout | None = None
) -> NestedTensor:
    """A view of a padded batch that leaves the padding out."""
    for name, value in (("start", start), ("length", length)):
        if not isinstance(value, (int, torch.Tensor)):
            raise RuntimeError(f"{name} must be an integer or a tensor")
    if layout is not torch.jagged:
        __unsupported__("a nested tensor without layout=torch.jagged")
    if dim != 1:
        raise RuntimeError("jagged layout only supports dim=1")
    given = [torch.as_tensor(value, device=tensor.device) for value in (start, length)]
    if any([each.shape not in ((), (1,), tensor.shape[:1]) for each in given]):
        raise RuntimeError(
            "When constructing a jagged nested tensor using narrow(), your start and length must be Tensors that "
            "broadcast to input.shape[0]"
        )
    if tensor.dim() < 2:
        raise AssertionError("tensor must at least be 2D for the nested narrow op to work")
    count, width = tensor.shape[:2]
    starts, lengths = [each.expand(count) for each in given]
    starts = starts + width * torch.arange(count, device=tensor.device)
    offsets = torch.cat([starts, starts[-1:] + lengths[-1:]])
    values = as_steps(tensor.view, -1, *tensor.shape[2:])
    longest = int(lengths.max())
    if offsets[0] + lengths[0] == width and (lengths[1:-1] == width).all():
        first, end = int(offsets[0]), int(offsets[-1])
        if not (offsets[1:-2].diff() != width).any():
            return nested_tensor_from_jagged(values[first:end], offsets - first, max_seqlen=longest)
    return nested_tensor_from_jagged(values, offsets, lengths, max_seqlen=longest)
