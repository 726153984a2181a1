from __future__ import annotations as _annotations

import _files

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from bindings.hints import PathName


sep = "/"


def getsize(filename: PathName) -> int:
    if _files.normal_path(_files.path_of(filename)) in _files.zipped:
        _files.note_size_differs()
    return _files.size_of(filename)


def isfile(path: PathName) -> bool:
    return _files.exists(_files.path_of(path))


def exists(path: PathName) -> bool:
    return path != "" and (_files.normal_path(_files.path_of(path)) in _files.folders or isfile(path))


def join(path: str, *parts: str) -> str:
    for part in parts:
        path = part if part.startswith("/") or not path else path + part if path.endswith("/") else path + "/" + part
    return path


def split(path: str) -> tuple[str, str]:
    at = path.rfind("/") + 1
    return path[:at].rstrip("/") or path[:at], path[at:]


def basename(path: str) -> str:
    return split(path)[1]


def dirname(path: str) -> str:
    return split(path)[0]


def splitext(path: str) -> tuple[str, str]:
    _, dot, extension = basename(path).lstrip(".").rpartition(".")
    return (path[: -len(extension) - 1], dot + extension) if dot else (path, "")
