"""Paths into the program's private folder."""

from __future__ import annotations as _annotations

import os as _os

import _files

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from bindings.hints import PathName, __unsupported__


class PosixPath:
    __real_names__ = (
        "anchor as_uri chmod drive glob home is_relative_to is_symlink match rename replace rglob "
        "rmdir root samefile stat suffixes touch walk with_stem"
    )

    def __init__(self, *pieces: PathName) -> None:
        text = _os.path.join("", *pieces)
        self._root = "/" if text.startswith("/") else ""
        self._names = tuple([name for name in text.split("/") if name not in ("", ".")])

    @classmethod
    def cwd(cls) -> PosixPath:
        return cls(_os.getcwd())

    def __str__(self) -> str:
        return self._root + "/".join(self._names) or "."

    __fspath__ = as_posix = __str__

    def __repr__(self) -> str:
        return f"PosixPath({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PosixPath) and str(self) == str(other)

    def __lt__(self, other: PosixPath) -> bool:
        return str(self).split("/") < str(other).split("/") if isinstance(other, PosixPath) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def joinpath(self, *pieces: PathName) -> PosixPath:
        return PosixPath(self, *pieces)

    def __truediv__(self, piece: PathName) -> PosixPath:
        return PosixPath(self, piece) if _files.is_path(piece) else NotImplemented

    def __rtruediv__(self, piece: PathName) -> PosixPath:
        return PosixPath(piece, self) if _files.is_path(piece) else NotImplemented

    parts = property(lambda self: (*self._root, *self._names))
    name = property(lambda self: self._names[-1] if self._names else "")
    stem = property(lambda self: self.name.removesuffix(self.suffix))
    parent = property(lambda self: PosixPath(self._root, *self._names[:-1]))

    @property
    def parents(self) -> tuple[PosixPath, ...]:
        return (self.parent, *self.parent.parents) if self._names else ()

    @property
    def suffix(self) -> str:
        at = self.name.rfind(".")
        return self.name[at:] if 0 < at < len(self.name) - 1 else ""

    def with_name(self, name: str) -> PosixPath:
        if not self._names or not name or "/" in name:
            __unsupported__("giving {} the name {}", repr(self), repr(name))
        return self.parent / name

    def with_suffix(self, suffix: str) -> PosixPath:
        if suffix[:1] not in ("", ".") or suffix == ".":
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(self.stem + suffix)

    def is_absolute(self) -> bool:
        return bool(self._root)

    def resolve(self, strict: bool = False) -> PosixPath:
        return PosixPath(_os.path.abspath(self))

    absolute = resolve

    def expanduser(self) -> PosixPath:
        return PosixPath(_os.path.expanduser(self))

    exists = lambda self: _os.path.exists(self)
    is_file = lambda self: _os.path.isfile(self)
    is_dir = lambda self: _os.path.isdir(self)

    def iterdir(self) -> Iterator[PosixPath]:
        return iter([self / name for name in _os.listdir(self)])

    def relative_to(self, other: PathName) -> PosixPath:
        start = PosixPath(other)
        if start != self and start not in self.parents:
            raise ValueError(f"{str(self)!r} is not in the subpath of {str(start)!r}")
        return PosixPath(*self._names[len(start._names) :])

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        _os.makedirs(self, exist_ok=exist_ok)

    def unlink(self, missing_ok: bool = False) -> None:
        if self.is_file() or not missing_ok:
            _os.remove(self)

    def open(self, *args: Any, **kwargs: Any) -> Any:
        return _files.open(self, *args, **kwargs)

    def read_bytes(self) -> bytes:
        return self.open("rb").read()

    def read_text(self, encoding: str | None = None, errors: str | None = None) -> str:
        return self.open("r", -1, encoding, errors).read()

    def write_bytes(self, data: bytes) -> int:
        return self.open("wb").write(data)

    def write_text(self, data: str, encoding: str | None = None) -> int:
        return self.open("w", -1, encoding).write(data)


Path = PosixPath
