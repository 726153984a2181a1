"""Paths and file objects, over the program's private folder."""

from __future__ import annotations as _annotations

from io import BytesIO

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeGuard

    from _native import _encode, _list, _load, _read, _remove, _size, _write, normal_path

    from bindings.hints import PathName, Place, Stored, __note__, __unsupported__


folders = {""}  # Those that the program made.
zipped = set()  # The archives that it wrote.


def is_path(place: object) -> TypeGuard[PathName]:
    return isinstance(place, str) or hasattr(place, "__fspath__")


def path_of(place: PathName) -> str:
    if not is_path(place):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(place).__name__}")
    return place if isinstance(place, str) else place.__fspath__()


def name_of(place: Place) -> str:
    return path_of(place) if is_path(place) else getattr(place, "name", "buffer")


def exists(path: PathName) -> bool:
    return _size(path) is not None


def missing(path: PathName, message: str | None = None) -> OSError:
    __note__(
        "A program reads only files that it wrote, that you opened or dropped, or, on the command line, "
        f"that lie under the working folder. {path} is none of these."
    )
    error = FileNotFoundError(message or f"[Errno 2] No such file or directory: {path!r}")
    error.errno, error.filename = 2, path
    return error


def size_of(place: PathName) -> int:
    size = _size(path_of(place))
    if size is None:
        raise missing(path_of(place))
    return size


def remove(place: PathName) -> None:
    size_of(place)
    _remove(path_of(place))


class Listed:
    """A file whose names and layouts are known."""

    def __init__(self, place: Place) -> None:
        self.name = name_of(place)
        contents = None if is_path(place) else place.read()
        if (size_of(place) if contents is None else len(contents)) == 0:  # type: ignore[arg-type]
            raise EOFError()
        self._file, self.format, self.untrusted, self.protocol, self.devices = _list(self.name, contents)

    def load(self, op: str, convert: Callable[..., Any]) -> Any:
        return _load(self._file, op, convert)


def encode(
    op: str,
    stored: Stored,
    format: str,
    name: str,
    argument: int | None,
    folder: str = "archive",
    compress: bool = False,
) -> bytes:
    """`argument` is the place of the saved value in the program's call."""
    return _encode(op, stored, format, name, argument, folder, compress)


def note_size_differs() -> None:
    __note__(
        "The zip headers and the pickle written here differ from the real library's, so its file has another size."
    )


def write(place: Place, contents: bytes) -> None:
    if contents.startswith(b"PK"):
        if is_path(place):
            zipped.add(normal_path(path_of(place)))
        else:
            note_size_differs()
    if is_path(place):
        _write(path_of(place), contents)
    else:
        place.write(contents)


class BinaryFile(BytesIO):
    def __init__(self, name: str, mode: str) -> None:
        self.name, self.mode = name, mode  # type: ignore[misc]
        if mode == "wb":
            _write(name, b"")
        size_of(name)
        super().__init__(_read(name))

    def read(self, size: int | None = -1) -> bytes:
        if self.mode == "wb":
            __unsupported__("reading a file that is open for writing")
        return super().read(size)

    def write(self, piece: bytes) -> int:
        if self.mode == "rb":
            __unsupported__("writing to a file that is open for reading")
        count = super().write(piece)
        _write(self.name, self.getvalue())
        return count

    def __repr__(self) -> str:
        return f"<_io.Buffered{'Reader' if self.mode == 'rb' else 'Writer'} name={self.name!r}>"


def open(file: PathName, mode: str = "r", *options: Any, **named_options: Any) -> BinaryFile:
    if mode not in ("rb", "wb") or options or named_options:
        __unsupported__("the built-in open, except as open(path, 'rb') and open(path, 'wb'),")
    return BinaryFile(path_of(file), mode)
