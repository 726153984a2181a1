"""A DataLoader's forked workers inherit the recorder. Each leaves the calls that made a batch in a private folder."""

from __future__ import annotations

import os
import pickle
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

import torch
from torch.utils._pytree import tree_leaves
from torch.utils.data import dataloader
from torch.utils.data._utils import fetch

from ._log import Call, Contents, Json, Scope, Span
from ._notes import Notes, described
from ._sources import Part
from ._stack import MOST_CALLS_OF_A_LOOP

START = dataloader.DataLoader._get_iterator
NEXT = dataloader._BaseDataLoaderIter.__next__
FETCHES = (fetch._IterableDatasetFetcher.fetch, fetch._MapDatasetFetcher.fetch)


@dataclass
class _Parcel:
    worker: int
    inherited_storages: int  # Those with higher numbers are the worker's own.
    parts: list[Part]
    calls: list[Call]
    returns: list[Json]
    unrecorded_calls: int
    failure: Call | None
    batch: list[Contents | None]  # Of its tensors, in order.


def _tensors_of(batch: object) -> list[torch.Tensor]:
    return [each for each in tree_leaves(batch) if isinstance(each, torch.Tensor)]


def _chain(scope: Scope | None) -> Iterator[Scope]:
    while scope is not None:
        yield scope
        scope = scope.within


class Post:
    def __init__(self, notes: Notes) -> None:
        self._notes, self._process = notes, os.getpid()
        self._folder: Path | None = None
        self._numbers: dict[tuple[int, int], int] = {}  # Ours, by a worker and its number for a storage.
        # In a worker.
        self._inherited_storages: int | None = None
        self._sent_calls = 0

    def open_for(self, loader: Any) -> None:
        if loader.num_workers > 0 and self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix="stridescope-"))

    def close(self) -> None:
        if self._folder is not None and os.getpid() == self._process:
            shutil.rmtree(self._folder, ignore_errors=True)

    def begin_batch(self, frame: FrameType) -> Path | None:
        """Where a worker's calls are to go. None in any other process, and once the recording has ended."""
        if os.getpid() == self._process or self._folder is None or not self._folder.exists():
            return None
        loop = frame
        while loop.f_back is not None and loop.f_code.co_name not in ("_worker_loop", "__next__"):
            loop = loop.f_back
        if loop.f_code.co_name != "_worker_loop":  # A loader inside a dataset.
            return None
        notes = self._notes
        if self._inherited_storages is None:
            self._inherited_storages = notes.memory.count
        notes.log.calls, notes.log.returns, notes.log.unrecorded_calls, notes.last_failure = [], [], 0, None
        notes.stack.open.clear()
        notes.stack.begin_at(frame)
        notes.stack.open[-1].is_cut = self._sent_calls >= MOST_CALLS_OF_A_LOOP
        return self._folder / f"{id(loop.f_locals['data_queue'])}-{loop.f_locals['idx']}"

    def send(self, address: Path, batch: object) -> None:
        notes, log = self._notes, self._notes.log
        contents = [view and view.contents for view in map(notes.memory.known_view_of, _tensors_of(batch))]
        failure = notes.last_failure[0] if notes.last_failure else None
        origin = (os.getpid(), self._inherited_storages or 0, notes.sources.parts)
        parcel = _Parcel(*origin, log.calls, log.returns, log.unrecorded_calls, failure, contents)
        address.write_bytes(pickle.dumps(parcel))
        self._sent_calls += len(log.calls)

    def receive(self, iterator: Any, frame: FrameType, outcome: object) -> None:
        """Notes the calls that made the batch which `iterator` has just given, or failed to."""
        if not isinstance(iterator, dataloader._MultiProcessingDataLoaderIter) or isinstance(outcome, StopIteration):
            return
        notes, error = self._notes, outcome if isinstance(outcome, Exception) else None
        frames = notes.stack.follow(frame)
        address = self._folder and self._folder / f"{id(iterator._worker_result_queue)}-{iterator._rcvd_idx - 1}"
        if address is None or not address.exists() or not getattr(iterator, "_in_order", True):
            notes.log.remark("workers", notes.stack.open[-1].site.span.line)
            return
        parcel: _Parcel = pickle.loads(address.read_bytes())
        address.unlink()
        notes.log.unrecorded_calls += parcel.unrecorded_calls
        kept = [call for call in parcel.calls if notes.admits_call()]
        # The program gets the worker's error under another message, with its traceback.
        failed = parcel.failure if error and parcel.failure else None
        if error and failed and failed.failure and failed.failure["message"] in described(error)["message"]:
            notes.last_failure = (failed, described(error))
        calls = list(dict.fromkeys([*kept, *filter(None, [failed])]))
        self._take_storages(calls, parcel, outcome)
        scope_ids = self._place(calls, parcel.parts, frames)
        self._take_returns(parcel, scope_ids, len(kept))
        notes.room -= sum(len(call.inputs) + len(call.outputs) for call in kept)
        notes.log.calls += kept

    def _place(self, calls: list[Call], parts: list[Part], frames: list[FrameType]) -> dict[int, int]:
        """What the worker did outside the user's code belongs to the line that asks for the batch.

        Gives our ids of the scopes, by the worker's.
        """
        notes, here = self._notes, self._notes.stack.open[-1]
        live = notes.look_around(frames) if calls else []
        scopes = dict.fromkeys(scope for call in calls for scope in _chain(call.scope))
        for call in calls:
            call.span = notes.sources.moved_here(call.span, parts) or here.site.span
            call.scope, call.live, call.printed = call.scope or here.scope, call.live or live, notes.output.byte_count
        ids: dict[int, int] = {}
        for scope in scopes:
            span = notes.sources.moved_here(Span(scope.fields["line"]), parts) or here.site.span
            scope.fields.update(id=ids.setdefault(scope.fields["id"], notes.stack.next_serial()), line=span.line)
            scope.within = scope.within or here.scope
        return ids

    def _take_returns(self, parcel: _Parcel, scope_ids: dict[int, int], kept_calls: int) -> None:
        log = self._notes.log
        for each in parcel.returns:
            if each["scope"] in scope_ids and each["end_call"] <= kept_calls:
                for shape in (*each["given"], *each["returned"]):
                    if shape["storage"] > parcel.inherited_storages:
                        shape["storage"] = self._numbers.get((parcel.worker, shape["storage"]), 0)
                each.update(scope=scope_ids[each["scope"]], end_call=len(log.calls) + each["end_call"])
                log.returns.append(each)

    def _take_storages(self, calls: list[Call], parcel: _Parcel, batch: object) -> None:
        memory = self._notes.memory
        touched = (each.view.contents for call in calls for each in (*call.inputs, *call.outputs, *call.live))
        own = dict.fromkeys(each for each in touched if each.storage > parcel.inherited_storages)
        for contents in own:
            key = (parcel.worker, contents.storage)
            self._numbers[key] = memory.take_in(contents, self._numbers.get(key))
        for tensor, made in zip(_tensors_of(batch), parcel.batch):
            if made is not None and made in own:
                memory.follow_as(tensor, made)
