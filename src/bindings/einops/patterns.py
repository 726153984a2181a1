"""Reads a pattern such as 'b (h d) -> b h d', and works out the steps that it stands for."""

from __future__ import annotations as _annotations

from math import prod

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence
    from typing import Any

    from bindings.hints import Array


DOTS = "…"
REDUCTIONS = ("min", "max", "sum", "mean", "prod", "any", "all")


class EinopsError(RuntimeError):
    __module__ = "einops"


class Unnamed:
    """An axis that is written as its length. No two are the same axis."""

    def __init__(self, length: int) -> None:
        if length < 1:
            raise EinopsError(f"Anonymous axis should have positive length, not {length}")
        self.length = length

    def __repr__(self) -> str:
        return f"{self.length}-axis"


def listed(axes: Collection[str | Unnamed]) -> str:
    """As Python prints a set. With several names, their order differs from one real run to the next."""
    return "{" + ", ".join(map(repr, axes)) + "}"


def name_problem(name: str) -> str | None:
    if not name.isidentifier():
        return "not a valid python identifier"
    if "_" in (name[0], name[-1]):
        return "axis name should should not start or end with underscore"


class Side:
    """`groups` has a list of axes for each dimension, or DOTS. `axes` has them all in order."""

    def __init__(self, text: str, allows_blanks: bool = False, allows_repeats: bool = False) -> None:
        self.has_dots = "." in text
        if self.has_dots and "..." not in text:
            raise EinopsError("Expression may contain dots only inside ellipsis (...)")
        if text.count(".") > 3:
            raise EinopsError("Expression may contain dots only inside ellipsis (...); only one ellipsis for tensor ")
        text = text.replace("...", DOTS)
        self.groups, self.axes = [], []
        self.open_group: list[str | Unnamed] | None = None
        self.allows_blanks, self.allows_repeats = allows_blanks, allows_repeats
        for token in text.replace("(", " ( ").replace(")", " ) ").split(" "):
            if token:
                self.read(token)
        if self.open_group is not None:
            raise EinopsError(f'Imbalanced parentheses in expression: "{text}"')

    def read(self, token: str) -> None:
        if token == "(":
            if self.open_group is not None:
                raise EinopsError("Axis composition is one-level (brackets inside brackets not allowed)")
            self.open_group = []
            self.groups.append(self.open_group)
        elif token == ")":
            if self.open_group is None:
                raise EinopsError("Brackets are not balanced")
            self.open_group = None
        else:
            axes = self.axes_named(token)
            self.axes.extend(axes)
            if self.open_group is not None:
                self.open_group.extend(axes)
            else:
                self.groups.append(DOTS if token == DOTS else axes)

    def axes_named(self, word: str) -> list[str | Unnamed]:
        if word == DOTS or word == "_" and self.allows_blanks:
            return [word]
        for character in word:
            if character != "_" and not character.isalnum():
                raise EinopsError(f"Unknown character '{character}'")
        if word.isdigit():
            return [] if int(word) == 1 else [Unnamed(int(word))]
        if word in self.axes and not self.allows_repeats:
            raise EinopsError(f'Indexing expression contains duplicate dimension "{word}"')
        if name_problem(word):
            raise EinopsError(f"Invalid axis identifier: {word}\n{name_problem(word)}")
        return [word]

    def spelled_out(self, hidden: list[str]) -> list[list[str | Unnamed]]:
        """The groups, with the axes that the dots hide in their place."""
        groups = []
        for group in self.groups:
            if group == DOTS:
                groups.extend([[axis] for axis in hidden])
            else:
                groups.append([each for axis in group for each in (hidden if axis == DOTS else [axis])])
        return groups  # type: ignore[return-value]


def check_sides(
    left: Side, right: Side, pattern: str, operation: str | Callable[..., Any], given: dict[str, int]
) -> None:
    def refuse_any(axes: Collection[str | Unnamed], problem: str) -> None:
        if axes:
            raise EinopsError(f"{problem}: {listed(axes)}")

    if right.has_dots and not left.has_dots:
        raise EinopsError(f"Ellipsis found in right side, but not left side of a pattern {pattern}")
    if left.has_dots and DOTS not in left.groups:
        raise EinopsError(f"Ellipsis inside parenthesis in the left side is not allowed: {pattern}")
    lost = [axis for axis in left.axes if axis not in right.axes]
    new = [axis for axis in right.axes if axis not in left.axes]
    if operation == "rearrange":
        if any([isinstance(axis, Unnamed) for axis in lost + new]):
            raise EinopsError("Non-unitary anonymous axes are not supported in rearrange (exception is length 1)")
        refuse_any(lost + new, "Identifiers only on one side of expression (should be on both)")
    elif operation == "repeat":
        refuse_any(lost, "Unexpected identifiers on the left side of repeat")
        refuse_any(
            [axis for axis in new if isinstance(axis, str) and axis not in given],
            "Specify sizes for new axes in repeat",
        )
    elif operation in REDUCTIONS or callable(operation):
        refuse_any(new, f"Unexpected identifiers on the right side of reduce {operation}")
    else:
        raise EinopsError(f"Unknown reduction {operation}. Expect one of {REDUCTIONS}.")


class Recipe:
    """A pattern for tensors of one rank, or of the lowest that it takes when `rank` is None."""

    def __init__(self, pattern: str, operation: str | Callable[..., Any], given: dict[str, int], rank: int) -> None:
        left, right = pattern.split("->")
        left, right = Side(left), Side(right)
        check_sides(left, right, pattern, operation, given)
        named = len(left.groups) - left.has_dots
        rank = named if rank is None else rank
        if rank < named or rank > named and not left.has_dots:
            raise EinopsError(f"Wrong shape: expected {'>=' * left.has_dots}{named} dims. Received {rank}-dim tensor.")
        hidden = [DOTS + str(number) for number in range(rank - named)]
        self.operation, self.inputs, self.outputs = operation, left.spelled_out(hidden), right.spelled_out(hidden)
        for name in given:
            if name_problem(name):
                raise EinopsError("Invalid name for an axis", name)
            if name not in left.axes + right.axes:
                raise EinopsError(f"Axis {name} is not used in transform")
        self.known: dict[str | Unnamed, int] = {
            axis: axis.length for axis in left.axes + right.axes if isinstance(axis, Unnamed)
        }
        self.known.update(given)
        for group in self.inputs:
            unknown = [axis for axis in group if axis not in self.known]
            if len(unknown) > 1:
                raise EinopsError(f"Could not infer sizes for {listed(unknown)}")

    def lengths_for(self, shape: Sequence[int]) -> dict[str | Unnamed, int]:
        lengths = dict(self.known)
        for group, size in zip(self.inputs, shape):
            known = prod([lengths[axis] for axis in group if axis in lengths])
            unknown = [axis for axis in group if axis not in lengths]
            if isinstance(known, int) and not unknown and size != known:
                raise EinopsError(f"Shape mismatch, {size} != {known}")
            if isinstance(known, int) and unknown and size % known:
                raise EinopsError(f"Shape mismatch, can't divide axis of length {size} in chunks of {known}")
            if unknown:
                lengths[unknown[0]] = size // known
        return lengths

    def apply(self, x: Array) -> Array:
        return torch._as_steps(self.run, x, self.lengths_for(x.shape))

    def run(self, x: Array, lengths: dict[str | Unnamed, int]) -> Array:
        before, after = sum(self.inputs, []), sum(self.outputs, [])
        kept = [axis for axis in after if axis in before]
        order = [before.index(axis) for axis in kept + [axis for axis in before if axis not in after]]
        if any([len(group) != 1 for group in self.inputs]):
            x = x.reshape([lengths[axis] for axis in before])
        if order != sorted(order):
            x = x.permute(order) if isinstance(x, torch.Tensor) else x.transpose(order)
        if len(kept) < len(before):
            x = reduced(x, self.operation, tuple(range(len(kept), len(before))))
        if len(kept) < len(after):
            x = repeated(x, [None if axis in kept else lengths[axis] for axis in after])
        if any([len(group) != 1 for group in self.outputs]):
            x = x.reshape([prod([lengths[axis] for axis in group]) for group in self.outputs])
        return x


def reduced(x: Array, operation: str | Callable[..., Any], axes: Sequence[int]) -> Array:
    if callable(operation):
        return operation(x, axes)
    if operation == "mean" and "float" not in str(x.dtype):
        raise NotImplementedError("reduce_mean is not available for non-floating tensors")
    if not isinstance(x, torch.Tensor):
        return getattr(x, operation)(axes)
    if operation in ("prod", "any", "all"):
        for axis in reversed(axes):
            x = getattr(x, operation)(axis)
        return x
    return getattr(x, "a" + operation if operation in ("min", "max") else operation)(axes)


def repeated(x: Array, counts: list[int | None]) -> Array:
    """`counts` is None for the axes that x has. A tensor is expanded, and an array copied."""
    added = [axis for axis, count in enumerate(counts) if count is not None]
    if isinstance(x, torch.Tensor):
        for axis in added:
            x = x.unsqueeze(axis)
        return x.expand([-1 if count is None else count for count in counts])
    import numpy

    for axis in added:
        x = numpy.expand_dims(x, axis)
    return numpy.tile(x, [1 if count is None else count for count in counts])


def einsum_equation(pattern: str, tensors: Sequence[Array]) -> str:
    """The same equation with one letter for each axis."""
    inputs, output = pattern.split("->")
    sides = [Side(text, allows_blanks=True, allows_repeats=True) for text in (*inputs.split(","), output)]
    names = list(dict.fromkeys([axis for side in sides[:-1] for axis in side.axes if axis != DOTS]))
    is_plain = all([len(group) == 1 and isinstance(group[0], str) for side in sides for group in side.groups])
    if not is_plain or len(names) > 26 or not all([isinstance(tensor, torch.Tensor) for tensor in tensors]):
        from numpy._native import unsupported

        unsupported("einops.einsum with anything but tensors and named axes")
    for axis in sides[-1].axes:
        if axis != DOTS and axis not in names:
            raise EinopsError(f"Unknown axis {axis} on right side of einsum {pattern}.")
    words = ["".join(["..." if axis == DOTS else chr(97 + names.index(axis)) for axis in side.axes]) for side in sides]
    return ",".join(words[:-1]) + "->" + words[-1]
