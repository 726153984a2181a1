"""Nested tensors of the jagged layout: the sequences end to end as `values`, and where each starts as `offsets`."""

from __future__ import annotations as _annotations

import torch
from torch.nested import _steps
from torch.nn._support import as_one_step, as_steps, label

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
    """Every op that it inherits stops as unsupported."""

    __module__ = "torch.nested._internal.nested_tensor"
    is_nested = True
    layout = torch.jagged

    def __new__(cls, values: Tensor, offsets: Tensor, longest: int) -> Self:
        return _steps.new_instance(cls)

    def __init__(self, values: Tensor, offsets: Tensor, longest: int) -> None:
        self._values, self._offsets, self._longest = values, offsets, longest
        # Tensors that were given the same offsets have the same ragged size.
        self._ragged_size = vars(offsets).get("_ragged_size") or SymInt()
        offsets._ragged_size = self._ragged_size

    dtype = property(lambda self: self._values.dtype)
    device = property(lambda self: self._values.device)
    requires_grad = property(lambda self: self._values.requires_grad)
    shape = property(lambda self: Size([len(self), self._ragged_size, *self._values.shape[1:]]))
    ndim = property(lambda self: self._values.dim() + 1)

    def size(self, dim: int | None = None) -> Size | SymInt | int:
        if dim is None:
            return self.shape
        self._values[None].size(dim)
        return self.shape[dim]

    def dim(self) -> int:
        return self.ndim

    def numel(self) -> int:
        return self._values.numel()

    def is_contiguous(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __repr__(self) -> str:
        if not self._values.is_leaf:
            __unsupported__("printing a nested tensor that has a grad_fn")
        tracking = "requires_grad=True, " if self.requires_grad else ""
        return f"NestedTensor(size={tuple(self.shape)}, offsets={self._offsets}, {tracking}contiguous=True)"

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec)

    def values(self) -> Tensor:
        return as_one_step("values", lambda values: label(values[...], "NestedGetValuesBackward0"), self._values)

    def offsets(self) -> Tensor:
        return self._offsets

    def lengths(self) -> None:
        return None

    def _sequences(self, values: Tensor) -> tuple[Tensor, ...]:
        return values.split(self._offsets.diff().tolist())

    def unbind(self, dim: int = 0) -> tuple[Tensor, ...]:
        if dim not in (0, -self.ndim):
            raise RuntimeError("unbind(): only supported for NestedTensor on dim=0")

        def cut(values: Tensor) -> tuple[Tensor, ...]:
            return tuple([label(each, "UnbindBackwardAutogradNestedTensor0") for each in self._sequences(values)])

        return as_one_step("unbind", cut, self._values)

    def __iter__(self) -> Iterator[Tensor]:
        return (self[position] for position in range(len(self)))

    def __getitem__(self, key: Index) -> Tensor:
        first, *rest = key if isinstance(key, tuple) and key else (key,)
        if type(first) is not int:
            __unsupported__("indexing a nested tensor by anything but the number of a sequence")

        def pick(values: Tensor) -> Tensor:
            sequence = label(self._sequences(values)[first], "SelectBackwardAutogradNestedTensor0")
            return sequence[tuple(rest)] if rest else sequence

        return as_one_step("getitem", pick, self._values)

    def to_padded_tensor(self, padding: float | None = None, output_size: Sequence[int] | None = None) -> Tensor:
        if padding is None:
            raise TypeError('to_padded_tensor() missing 1 required positional arguments: "padding"')
        length = self._longest
        if output_size is not None:
            if len(output_size) != self.ndim or (output_size[0], *output_size[2:]) != (len(self), *self.shape[2:]):
                __unsupported__("an output_size that changes more than the ragged axis")
            length = output_size[1]
        return as_steps(_steps.to_padded_tensor, self._values, self._offsets.tolist(), length, padding)

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        __unsupported__("autograd on a nested tensor")

    requires_grad_ = detach_ = _refuse


def to_padded_tensor(input: NestedTensor, padding: float, output_size: Sequence[int] | None = None) -> Tensor:
    if not isinstance(input, NestedTensor):
        __unsupported__("to_padded_tensor on a tensor that is not nested")
    return input.to_padded_tensor(padding, output_size)


def _offsets_of(lengths: Sequence[int]) -> Tensor:
    return torch.tensor([0, *lengths]).cumsum(0)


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
    return NestedTensor(values, _offsets_of(lengths), max(lengths))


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
    if not isinstance(ts, (list, tuple)) or not all([isinstance(each, torch.Tensor) for each in ts]):
        __unsupported__("as_nested_tensor on anything but a list of tensors")
    return _from_list(_steps.as_nested_tensor, ts, list(ts), layout, dtype, device)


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
    if (offsets is not None and lengths is not None) or jagged_dim not in (None, 1) or not values.is_contiguous():
        __unsupported__("a nested tensor with gaps, or ragged in another axis than 1")
    offsets = _offsets_of(lengths.tolist()) if offsets is None else offsets
    counts = offsets.diff().tolist()
    if offsets.is_floating_point() or offsets[0] != 0 or sum(counts) != len(values) or min(counts, default=-1) < 0:
        __unsupported__("offsets that do not rise from 0 to the number of values")
    shared = as_steps(_steps.nested_tensor_from_jagged, values, lambda: (values[...], counts))
    # Not told the longest length, PyTorch pads to the total.
    return NestedTensor(shared, offsets, len(values) if max_seqlen is None else max_seqlen)
