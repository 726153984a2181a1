"""What a recorder leaves behind: plain data, with no tensor, frame or exception in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Json = dict[str, Any]


@dataclass(eq=False)
class Contents:
    """One version of one storage."""

    storage: int
    version: int
    size: int
    device: Json
    data: bytes | None
    why_unknown: str
    is_discrete: bool  # It holds integers or bools, as lengths, indices and masks are.
    holes: list[tuple[int, int]] = field(default_factory=list)  # Unknown runs of `data`: the first byte and the count.


class View(NamedTuple):
    contents: Contents
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int

    def key(self) -> tuple[object, ...]:
        """The same for as long as a tensor lives, whatever is written to it."""
        return (self.contents.storage, *self[1:])


@dataclass(eq=False)
class Operand:
    name: str
    view: View


class Span(NamedTuple):
    line: int = 0
    begin: int = 0
    end: int = 0


@dataclass(eq=False)
class Scope:
    within: Scope | None
    fields: Json


@dataclass(eq=False)
class Call:
    fields: Json  # Its name and its arguments, as the file has them.
    inputs: list[Operand]
    span: Span
    scope: Scope | None
    live: list[Operand]
    printed: int
    outputs: list[Operand] = field(default_factory=list)
    failure: Json | None = None
    written_version: int | None = None  # Autograd's count of the writes to its target, afterwards.


@dataclass
class Log:
    has_values: bool
    source: str = ""
    calls: list[Call] = field(default_factory=list)
    remarks: dict[tuple[str, int | str], Json] = field(default_factory=dict)
    returns: list[Json] = field(default_factory=list)  # The shapes that each scope was given, and gave.
    printed: str = ""
    stop: Json | None = None
    unrecorded_calls: int = 0

    def remark(self, kind: str, line: int = 0, number: int = 0, text: str = "") -> None:
        """The viewer words it, in its reader's language. Each is kept once."""
        self.remarks.setdefault((kind, text or line), {"kind": kind, "line": line, "number": number, "text": text})
