"""Where the tensors lie in a file that torch.save wrote. The file may hold anything, and stays out of the log."""

from __future__ import annotations

import contextlib
import io
import os
import pickle
import struct
import zipfile
from collections.abc import Callable, Iterator
from typing import IO, Any

from ._log import Json
from ._privacy import without_folders

LARGEST_PICKLE = 16 << 20
MOST_NODES = 50_000
DEEPEST_NODE = 40
LARGEST_SHOWN_STORAGE = 1024
MOST_SHOWN_STORAGES = 32
LONGEST_KEY = 200


class _Inert:
    """Stands for whatever a pickle builds, so that none of its code is run."""

    args: tuple[Any, ...]
    items: dict[Any, Any]
    appended: list[Any]
    state: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> _Inert:  # noqa: PYI034
        made = super().__new__(cls)
        made.args, made.items, made.appended = args, {}, []
        return made

    def __call__(self, *args: Any) -> _Inert:
        return _Inert(*args)

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.items[key] = value

    def append(self, item: Any) -> None:
        self.appended.append(item)


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return type(name, (_Inert,), {})

    def persistent_load(self, pid: Any) -> Any:
        return pid


class _Tree:
    """Only the branches that lead to tensors."""

    def __init__(self) -> None:
        self.storage_keys: dict[str, int] = {}  # In order of first use.
        self._open: set[int] = set()
        self._room = MOST_NODES

    def node(self, value: Any) -> Json:
        if not isinstance(value, (_Inert, dict, list, tuple)) or id(value) in self._open:
            return {}
        self._room -= 1
        if self._room < 0 or len(self._open) > DEEPEST_NODE:
            raise OverflowError("the file's tree is too large")
        self._open.add(id(value))
        node = self._built(value) if isinstance(value, _Inert) else self._container(value)
        self._open.remove(id(value))
        return node

    def _container(self, value: Any, kind: str = "dict") -> Json:
        if isinstance(value, dict):
            kept = [(key, node) for key, item in value.items() if (node := self.node(item))]
            keys, children = [_key(key) for key, _ in kept], [node for _, node in kept]
            return {"kind": kind, "keys": keys, "children": children} if kept else {}
        children = [self.node(item) for item in value]
        if not any(children):
            return {}
        is_tuple = isinstance(value, tuple)
        if is_tuple and len(value) == 2 and isinstance(value[0], str):  # The name of the tensor after it.
            children[0] = _key(value[0])
        return {"kind": "tuple" if is_tuple else "list", "children": children}

    def _built(self, value: _Inert) -> Json:
        name, args = type(value).__name__, value.args
        if name.startswith("_rebuild_parameter"):
            return self.node(args[0])
        if name.startswith("_rebuild_from_type"):
            return self.node(args[0](*args[2]))
        if name.startswith("_rebuild_tensor"):
            (_, storage_class, key, *_), offset, shape, strides = args[:4]
            dtype = (args[6] if name.endswith("v3") else storage_class).__name__
            storage = self.storage_keys.setdefault(key, len(self.storage_keys))
            return {
                "tensor": {"storage": storage, "dtype": dtype, "shape": shape, "strides": strides, "offset": offset}
            }
        if value.items:
            return self._container(value.items)
        if isinstance(value.state, dict):
            return self._container(value.state, "object")
        return self._container(value.appended or (*args, value.state))


def _key(key: object) -> Json:
    if type(key) is int and abs(key) < 2**63:
        return {"number": key}
    return {"text": without_folders(key)[:LONGEST_KEY]} if isinstance(key, str) else {}


def _path_of(place: Any) -> Any:
    """None for a buffer."""
    return place if isinstance(place, (str, os.PathLike)) else getattr(place, "name", None)


@contextlib.contextmanager
def _opened(place: Any) -> Iterator[IO[bytes]]:
    if isinstance(place, io.BytesIO):
        position = place.tell()
        try:
            yield place
        finally:
            place.seek(position)
    else:
        with open(_path_of(place), "rb") as file:
            yield file


def _record(file: IO[bytes], member: zipfile.ZipInfo) -> Json:
    file.seek(member.header_offset + 26)  # To the lengths of the two fields that end its header.
    begin = member.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
    return {"name": member.filename.partition("/")[2], "begin": begin, "end": begin + member.compress_size}


def is_readable(place: object) -> bool:
    """Whether reading it again takes nothing from the program, as it would from a pipe."""
    path = _path_of(place)
    return isinstance(place, io.BytesIO) or (isinstance(path, (str, os.PathLike)) and os.path.isfile(path))


def archive_fields(place: Any, may_hold: Callable[[bytes], bool]) -> Json | None:
    """None for another format, or for a file that is past the limits."""
    with (
        contextlib.suppress(zipfile.BadZipFile, OverflowError),
        _opened(place) as file,
        zipfile.ZipFile(file) as zipped,
    ):
        members = {each.filename.partition("/")[2]: each for each in zipped.infolist()}
        index = members.get("data.pkl")
        is_plain = "constants.pkl" not in members and not any(each.compress_type for each in members.values())
        if index is None or index.file_size > LARGEST_PICKLE or not is_plain:
            return None
        tree, places = _Tree(), {name: place for place, name in enumerate(members)}
        root = tree.node(_InertUnpickler(io.BytesIO(zipped.read(index)), encoding="latin-1").load())
        storages: list[Json] = [{"record": places[f"data/{key}"]} for key in tree.storage_keys]
        for storage, key in zip(storages[:MOST_SHOWN_STORAGES], tree.storage_keys):
            member = members[f"data/{key}"]
            if member.file_size <= LARGEST_SHOWN_STORAGE and may_hold(data := zipped.read(member)):
                storage["bytes"] = list(data)
        path = _path_of(place) or "buffer"
        return {
            "name": os.path.basename(path) if os.path.isabs(path) else os.fspath(path),
            "records": [_record(file, each) for each in members.values()],
            "directory": zipped.start_dir,
            "size": file.seek(0, os.SEEK_END),
            "storages": storages,
            "root": root,
        }
    return None
