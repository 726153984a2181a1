"""Writes a log as a .strides file. docs/recordings.md describes it, and src/engine/calls/call_log.cpp reads it."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Iterable

import torch

from ._log import Call, Contents, Json, Log, Operand, Scope, View

_LEFT_OUT = "they would have made this notebook too large"


def item_size(dtype: str) -> int:
    size: int = getattr(torch, dtype).itemsize
    return size


def _bytes_reached(view: View) -> int:
    last = view.offset + sum((size - 1) * stride for size, stride in zip(view.shape, view.strides))
    return 0 if 0 in view.shape else (last + 1) * item_size(view.dtype)


class _Tables:
    """What many calls share is stored once, and named by its place."""

    def __init__(self) -> None:
        self.storages: dict[Contents, int] = {}
        self.reaches: dict[Contents, int] = {}
        self.operands: dict[tuple[str, View], int] = {}
        self.variables: dict[tuple[int, ...], int] = {}
        self.scopes: dict[Scope, int] = {}

    def places(self, operands: Iterable[Operand]) -> list[int]:
        return [self.operands.setdefault((each.name, each.view), len(self.operands)) for each in operands]

    def scope_place(self, scope: Scope) -> int:
        waiting: list[Scope] = []
        outer: Scope | None = scope
        while outer is not None and outer not in self.scopes:
            waiting.append(outer)
            outer = outer.within
        for each in reversed(waiting):
            self.scopes[each] = len(self.scopes)
        return self.scopes[scope]

    def call_fields(self, call: Call) -> Json:
        fields = {**call.fields, "inputs": self.places(call.inputs), "outputs": self.places(call.outputs)}
        fields.update(span=call.span._asdict(), printed=call.printed)
        fields["live"] = self.variables.setdefault(tuple(self.places(call.live)), len(self.variables))
        if call.scope is not None:
            fields["scope"] = self.scope_place(call.scope)
        if call.failure is not None:
            fields["failure"] = call.failure
        return fields

    def operand_fields(self, name: str, view: View) -> Json:
        contents = view.contents
        self.reaches[contents] = max(self.reaches.get(contents, 0), _bytes_reached(view))
        place = self.storages.setdefault(contents, len(self.storages))
        layout = {"shape": view.shape, "strides": view.strides, "offset": view.offset}
        return {"name": name, "tensor": {"storage": place, "dtype": view.dtype, **layout}}

    def storage_fields(self, largest_kept: float) -> tuple[list[Json], bytes]:
        table: list[Json] = []
        stored = io.BytesIO()
        first_bytes: dict[bytes, int] = {}
        for contents in self.storages:
            # A sharded model frees its storages, and keeps the tensors over them.
            size = max(contents.size, self.reaches[contents])
            fields = {"id": contents.storage, "version": contents.version, "size": size, "device": contents.device}
            data = contents.data
            if data is None or len(data) != size:
                fields["unknown"] = contents.why_unknown
            elif size > largest_kept * (16 if contents.is_discrete else 1):
                fields["unknown"] = _LEFT_OUT
            else:
                if data not in first_bytes:
                    first_bytes[data] = stored.tell()
                    stored.write(data)
                fields["first_byte"] = first_bytes[data]
                if contents.holes:
                    fields.update(unknown=contents.why_unknown, holes=contents.holes)
            table.append(fields)
        return table, stored.getvalue()


def file_of(log: Log, largest_kept: float = float("inf"), most_calls: int | None = None) -> bytes:
    """Past `most_calls`, only a failure at the end is kept."""
    calls = log.calls[:most_calls]
    if len(calls) < len(log.calls) and log.calls[-1].failure is not None:
        calls.append(log.calls[-1])
    tables = _Tables()
    root: Json = {
        "source": log.source,
        "pytorch": str(torch.__version__),
        "values": log.has_values,
        "calls": [tables.call_fields(call) for call in calls],
        "returns": [each for each in log.returns if each["end_call"] <= len(calls)],
        "remarks": list(log.remarks.values()),
        "printed": log.printed,
        "stop": log.stop,
        "unrecorded_calls": log.unrecorded_calls + len(log.calls) - len(calls),
    }
    root["operands"] = [tables.operand_fields(name, view) for name, view in tables.operands]
    root["storages"], stored = tables.storage_fields(largest_kept)
    root["variables"] = list(tables.variables)
    root["scopes"] = [
        {**scope.fields, "within": tables.scopes[scope.within]} if scope.within else scope.fields
        for scope in tables.scopes
    ]
    described = json.dumps(root, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        # A ZipInfo has a fixed date, so that one run always gives the same bytes.
        archive.writestr(zipfile.ZipInfo("stridescope-recording"), "1")
        archive.writestr(zipfile.ZipInfo("calls.json"), described, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("bytes"), stored, zipfile.ZIP_DEFLATED, compresslevel=1)
    return file.getvalue()
