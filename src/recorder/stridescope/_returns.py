"""The shapes that each module and function was given and gave back, for the outline."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from types import FrameType

import torch

from ._frames import variables_of
from ._log import Json
from ._memory import Memory, address_of, strided_part
from ._names import held_by

MOST_SHAPES = 4


def shapes_in(values: Iterable[object]) -> list[Json]:
    found = ((path, strided_part(tensor)) for value in values for path, tensor in held_by(value))
    # A PackedSequence goes by its data.
    kept = (tensor for path, tensor in found if not path.endswith((".batch_sizes", "sorted_indices")))
    plain = (each for each in kept if each.layout is torch.strided and not each.is_nested)
    return [
        {"sizes": tuple(each.shape), "strides": each.stride(), "offset": each.storage_offset(), "storage": address}
        for each in itertools.islice(plain, MOST_SHAPES)
        if (address := address_of(each))
    ]


def shapes_given_to(frame: FrameType) -> list[Json]:
    code, variables = frame.f_code, variables_of(frame)
    return shapes_in(variables.get(name) for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])


def return_of(given: list[Json], value: object, memory: Memory) -> Json:
    """Only now do the storages of what was given have their numbers."""
    sides = {"given": given, "returned": shapes_in([value])}
    return {side: [{**each, "storage": memory.number_of(each["storage"])} for each in sides[side]] for side in sides}
