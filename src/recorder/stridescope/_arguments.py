"""The arguments of one call as plain data. src/engine/calls/call_log.hpp is the other side."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.utils.rnn import PackedSequence

from ._log import Json, Operand
from ._memory import DTYPE_NAMES

MOST_VALUES_OF_A_CALL = 4096
DEEPEST_LIST = 16
LONGEST_TEXT = 200

_PYTHON_DTYPES = {bool: "bool", int: "int64", float: "float64"}
_LENGTHS = ("lengths", "offsets", "src_key_padding_mask")

# Is also told whether the tensor holds lengths.
Describe = Callable[[torch.Tensor, bool], "Operand | None"]


@dataclass
class Blueprint:
    """A layer of torch.nn that is a setting of another."""

    kind: str
    settings: dict[str, object]


def _other(value: object) -> Json:
    return {"kind": "other", "text": f"<{type(value).__name__}>"}


class Arguments:
    def __init__(self, describe: Describe, hidden_kinds: tuple[str, ...]) -> None:
        self.inputs: list[Operand] = []
        self.lacks_input = False
        self.room = MOST_VALUES_OF_A_CALL
        self._describe, self._hidden_kinds = describe, hidden_kinds
        self._places: dict[int, int] = {}

    def named(self, values: Iterable[tuple[str, object]]) -> list[tuple[str, Json]]:
        return [(name, self.plain(value, is_lengths=name in _LENGTHS)) for name, value in values]

    def plain(self, value: Any, is_lengths: bool = False, depth: int = 0) -> Json:
        self.room -= 1
        if isinstance(value, torch.Tensor):
            return self._tensor(value, is_lengths)
        if isinstance(value, Blueprint):
            return {"kind": "layer", "text": value.kind, "items": list(map(self.plain, value.settings.items()))}
        if isinstance(value, torch.SymInt) and value.node.is_nested_int():
            return {"kind": "integer", "number": -1}  # A ragged size, which `view` also takes so.
        if value is None or isinstance(value, torch.Generator):
            return {"kind": "none"}
        if isinstance(value, bool):
            return {"kind": "flag", "number": int(value)}
        if isinstance(value, numbers.Integral):
            is_plain = abs(int(value)) < 2**63 and "number" not in self._hidden_kinds
            return {"kind": "integer", "number": int(value)} if is_plain else _other(value)
        if isinstance(value, numbers.Real):
            return _other(value) if "number" in self._hidden_kinds else {"kind": "real", "text": repr(float(value))}
        if isinstance(value, (list, tuple, range, slice)):
            return self._sequence(value, is_lengths, depth)
        if isinstance(value, (str, torch.device)):
            return {"kind": "text", "text": str(value)} if len(str(value)) <= LONGEST_TEXT else _other(value)
        if isinstance(value, (torch.dtype, torch.memory_format, torch.layout)):
            return {"kind": "constant", "text": str(value).removeprefix("torch.")}
        if type(value) is type and value in _PYTHON_DTYPES:
            return {"kind": "constant", "text": _PYTHON_DTYPES[value]}
        if isinstance(value, type) and isinstance(getattr(value, "dtype", None), torch.dtype):  # torch.LongTensor
            return {"kind": "text", "text": f"{value.__module__}.{value.__name__}"}
        if type(value).__module__ == "numpy" and is_lengths:
            return self.plain(value.tolist(), is_lengths, depth)
        return {"kind": "ellipsis"} if value is ... else _other(value)

    def _tensor(self, tensor: torch.Tensor, is_lengths: bool) -> Json:
        if id(tensor) not in self._places:
            operand = self._describe(tensor, is_lengths)
            if operand is None:
                self.lacks_input = True
                return _other(tensor)
            self._places[id(tensor)] = len(self.inputs)
            self.inputs.append(operand)
        plain = {"kind": "input", "number": self._places[id(tensor)]}
        if tensor.layout is torch.jagged:
            parts = vars(tensor)
            rest = [self.plain(parts.get(name), True) for name in ("_offsets", "_lengths", "_ragged_idx")]
            longest = parts.get("_metadata_cache", {}).get("max_seqlen")
            longest = len(longest) if isinstance(longest, torch.Tensor) else longest
            plain = {"kind": "jagged", "items": [plain, *rest, self.plain(longest)]}
        return plain if tensor.dtype in DTYPE_NAMES else {**_other(tensor), "items": [plain]}

    def _sequence(self, value: Any, is_lengths: bool, depth: int) -> Json:
        if isinstance(value, PackedSequence):
            return {"kind": "packed", "items": [self.plain(part, place > 0) for place, part in enumerate(value)]}
        kind, items = "tuple" if isinstance(value, tuple) else "list", value
        if isinstance(value, slice):
            kind, items = "slice", (value.start, value.stop, value.step)
        elif isinstance(value, torch.Size):
            kind = "size"
        if len(items) > self.room or depth > DEEPEST_LIST:
            return _other(value)
        plain_items = [self.plain(item, is_lengths, depth + 1) for item in items]
        return _other(value) if kind in self._hidden_kinds else {"kind": kind, "items": plain_items}
