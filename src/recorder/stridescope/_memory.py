"""Tensors as layouts over numbered storages, with a copy of the bytes of the small ones."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass

import torch
from torch.multiprocessing.reductions import StorageWeakRef

from ._log import Contents, Json, Log, View

# By whether it is discrete. Indices and masks get more, since they say where cells go, and they compress well.
LARGEST_KEPT_BYTES = {False: 1 << 16, True: 1 << 20}
MOST_KEPT_BYTES = {False: 3 << 20, True: 8 << 20}
ALWAYS_KEPT_BYTES = 256
LEAST_LARGE_BYTES = 1 << 16

# The engine knows these wordings, and translates them.
TOO_LARGE = "only small tensors are recorded with their values"
NOT_WANTED = "the run was recorded with values=False"
ON_META = "tensors on the meta device have none"
UNINITIALIZED = "the memory was not initialized"
UNREADABLE = "they could not be read when the run was recorded"

_NAMES = ("bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64")
DTYPE_NAMES: dict[torch.dtype, str] = {getattr(torch, name): name for name in _NAMES}


@dataclass
class _Followed:
    # It keeps the storage's address from being reused, but not its bytes from being freed.
    reference: StorageWeakRef
    contents: Contents
    # Its bytes at the last look, while some are what torch.empty found: anything that the process once held.
    garbage: bytes | None = None


class Memory:
    def __init__(self, log: Log, least_kept_bytes: int = ALWAYS_KEPT_BYTES) -> None:
        self._log = log
        self._least_kept_bytes = least_kept_bytes
        self._followed: dict[int, _Followed] = {}
        self._large: list[int] = []  # Keys of `_followed`.
        self.count = 0
        self._room = dict(MOST_KEPT_BYTES)

    def view_of(self, tensor: torch.Tensor, is_written: bool = False, is_lengths: bool = False) -> View | None:
        """None for a tensor that has no strides."""
        tensor = strided_part(tensor)
        storage = _storage_of(tensor)
        if storage is None:
            self._log.remark("unstrided")
            return None
        followed = self._followed.get(storage._cdata)
        if followed is None:
            is_discrete = not (tensor.is_floating_point() or tensor.is_complex())
            self.count += 1
            blank = Contents(self.count, 0, storage.nbytes(), self._device(storage), None, "", is_discrete)
            followed = self._followed[storage._cdata] = _Followed(StorageWeakRef(storage), blank)
            self._fill(blank, storage, tensor)
            if blank.size >= LEAST_LARGE_BYTES and not isinstance(tensor, torch.nn.Parameter):
                self._drop_freed_storages()
                self._large.append(storage._cdata)
        elif is_written or followed.contents.data is not None or followed.garbage is not None:
            self._refresh(followed, storage, tensor, is_written)
        elif followed.contents.size != storage.nbytes():
            self._refresh(followed, storage, tensor, True)
        # The rest of a larger storage would be other data than lengths.
        is_whole = is_lengths and tensor.nbytes == followed.contents.size <= LARGEST_KEPT_BYTES[True]
        if is_whole and followed.contents.data is None and followed.contents.is_discrete:
            followed.contents.data = _bytes_of(storage)
        return self._laid_out(tensor, followed.contents)

    def known_view_of(self, tensor: torch.Tensor) -> View | None:
        """Only for a tensor whose storage some call has touched. Others are none of the recording's business."""
        tensor = strided_part(tensor)
        storage = _storage_of(tensor)
        followed = None if storage is None else self._followed.get(storage._cdata)
        if storage is None or followed is None:
            return None
        # An optimizer may have changed it, but looking at a GPU's memory means waiting for it.
        if followed.contents.data is not None and tensor.is_leaf and tensor.requires_grad and tensor.is_cpu:
            self._refresh(followed, storage, tensor, False)
        return self._laid_out(tensor, followed.contents)

    def holds_garbage(self, data: bytes) -> bool:
        return any(followed.garbage == data for followed in self._followed.values())

    def number_of(self, address: int) -> int:
        """0 for a storage that no call has touched."""
        followed = self._followed.get(address)
        return followed.contents.storage if followed else 0

    def take_in(self, contents: Contents, number: int | None) -> int:
        """For what another process has noted. Without `number`, it is a new storage."""
        self.count += number is None
        contents.storage = number or self.count
        if contents.data is not None and contents.size > max(self._least_kept_bytes, self._room[contents.is_discrete]):
            contents.data, contents.why_unknown = None, TOO_LARGE
        self._room[contents.is_discrete] -= len(contents.data or b"")
        return contents.storage

    def follow_as(self, tensor: torch.Tensor, contents: Contents) -> None:
        storage = _storage_of(strided_part(tensor))
        if storage is not None and storage.nbytes() == contents.size:
            self._followed[storage._cdata] = _Followed(StorageWeakRef(storage), contents)

    def forget_values(self, tensor: torch.Tensor) -> None:
        storage = _storage_of(tensor)
        followed = None if storage is None else self._followed.get(storage._cdata)
        if followed is not None and followed.contents.data is not None:
            followed.garbage, followed.contents.data = followed.contents.data, None
            followed.contents.why_unknown = UNINITIALIZED
            followed.contents.holes = [(0, followed.contents.size)]

    def note_filled(self, tensor: torch.Tensor) -> None:
        """Every element has been written, if only with what was there."""
        followed = self._followed.get(address_of(tensor))
        if followed is not None and tensor.nbytes == followed.contents.size:
            followed.garbage = None

    # A weak reference pins a few bytes beside each freed block, which would keep the allocator from joining the blocks.
    def _drop_freed_storages(self) -> None:
        recent = self._large[-32:]
        freed = [key for key in recent if self._followed[key].reference.expired()]  # type: ignore[no-untyped-call]
        self._large = [key for key in recent if key not in freed]
        for key in freed:
            del self._followed[key]

    # Comparing bytes also finds the writes that no call made: by an optimizer, or through NumPy.
    def _refresh(
        self, followed: _Followed, storage: torch.UntypedStorage, tensor: torch.Tensor, is_written: bool
    ) -> None:
        old = followed.contents
        size = storage.nbytes()
        if not is_written and size == old.size and _bytes_of(storage) == (followed.garbage or old.data):
            return
        new = followed.contents = Contents(old.storage, old.version + 1, size, old.device, None, "", old.is_discrete)
        self._fill(new, storage, tensor)
        garbage, followed.garbage = followed.garbage, None
        if garbage is not None and new.data is not None:
            new.holes = _unwritten(old.holes, garbage, new.data, tensor.element_size())
            blanked = bytearray(new.data)
            for first, count in new.holes:
                blanked[first : first + count] = bytes(count)
            followed.garbage = new.data if new.holes else None
            new.data, new.why_unknown = bytes(blanked), UNINITIALIZED

    def _fill(self, contents: Contents, storage: torch.UntypedStorage, tensor: torch.Tensor) -> None:
        kind = contents.is_discrete
        if contents.device["kind"] == "meta":
            contents.why_unknown = ON_META
        elif not self._log.has_values:
            contents.why_unknown = NOT_WANTED
        elif contents.size > max(self._least_kept_bytes, min(LARGEST_KEPT_BYTES[kind], self._room[kind])):
            contents.why_unknown = TOO_LARGE
        else:
            is_plain = tensor.dtype in DTYPE_NAMES or (tensor.is_complex() and not tensor.is_conj())
            contents.data = _bytes_of(storage) if is_plain and not tensor.is_neg() else None
            contents.why_unknown = UNREADABLE
            self._room[kind] -= contents.size

    def _device(self, storage: torch.UntypedStorage) -> Json:
        device = storage.device
        if device.type in ("cpu", "meta", "cuda"):
            return {"kind": device.type, "index": device.index or 0}
        self._log.remark("device", text=device.type)
        return {"kind": "cpu"}

    def _laid_out(self, tensor: torch.Tensor, contents: Contents) -> View:
        shape, strides, offset = tuple(tensor.shape), tensor.stride(), int(tensor.storage_offset())
        dtype = DTYPE_NAMES.get(tensor.dtype)
        if dtype is not None:
            return View(contents, dtype, shape, strides, offset)
        bits = 8 * tensor.element_size()
        if tensor.is_complex():
            self._log.remark("complex")
            return View(contents, f"float{bits // 2}", (*shape, 2), (*(2 * step for step in strides), 1), 2 * offset)
        self._log.remark("dtype", text=str(tensor.dtype))
        return View(contents, f"int{bits}", shape, strides, offset)


def _unwritten(holes: list[tuple[int, int]], before: bytes, now: bytes, step: int) -> list[tuple[int, int]]:
    """The parts of `holes` whose elements are as they were. A zero gives nothing away, and may have been written."""
    runs: list[tuple[int, int]] = []
    for at in (at for first, count in holes for at in range(first, min(first + count, len(now)), step)):
        if (element := now[at : at + step]) == before[at : at + step] and any(element):
            first = runs.pop()[0] if runs and sum(runs[-1]) == at else at
            runs.append((first, at + len(element) - first))
    return runs


def strided_part(tensor: torch.Tensor) -> torch.Tensor:
    """A jagged tensor is shown as its values: the sequences end to end."""
    return vars(tensor).get("_values", tensor) if tensor.layout is torch.jagged else tensor


def address_of(tensor: torch.Tensor) -> int:
    storage = _storage_of(tensor)
    return 0 if storage is None else int(storage._cdata)


def _storage_of(tensor: torch.Tensor) -> torch.UntypedStorage | None:
    if tensor.layout is not torch.strided or tensor.is_nested or tensor._has_symbolic_sizes_strides:
        return None
    try:
        return tensor.untyped_storage()
    except RuntimeError:  # As inside vmap.
        return None


def _bytes_of(storage: torch.UntypedStorage) -> bytes | None:
    try:
        kind = storage.device.type
        if kind == "cuda" and torch.cuda.is_current_stream_capturing():
            return None
        here = storage if kind == "cpu" else storage.cpu()
        address, size = here.data_ptr(), here.nbytes()
    except RuntimeError:  # A subclass that only wraps other tensors.
        return None
    return ctypes.string_at(address, size) if address or not size else None
