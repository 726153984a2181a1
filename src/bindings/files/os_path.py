from __future__ import annotations as _annotations

import os as _os

import _files

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from bindings.hints import PathName, __unsupported__


sep = "/"


def getsize(filename: PathName) -> int:
    if _files.normal_path(_files.path_of(filename)) in _files.zipped:
        _files.note_size_differs()
    return _files.size_of(filename)


def isfile(path: PathName) -> bool:
    return _files.exists(_files.path_of(path))


def isdir(path: PathName) -> bool:
    is_made = _files.normal_path(_files.path_of(path)) in _files.folders
    return path != "" and (is_made or bool(_files.entries_below(path)))


def exists(path: PathName) -> bool:
    return isdir(path) or isfile(path)


def isabs(path: PathName) -> bool:
    return _files.path_of(path).startswith("/")


def normpath(path: PathName) -> str:
    return _files.normal_path(_files.path_of(path)) or "."


def abspath(path: PathName) -> str:
    return normpath(path) if isabs(path) else join(_os.getcwd(), normpath(path)).removesuffix("/.")


realpath = abspath


def expanduser(path: PathName) -> str:
    """There is no home folder, and Python then leaves the path as it is."""
    return _files.path_of(path)


def join(start: PathName, *parts: PathName) -> str:
    path = _files.path_of(start)
    for part in map(_files.path_of, parts):
        path = part if part.startswith("/") or not path else path + part if path.endswith("/") else path + "/" + part
    return path


def split(place: PathName) -> tuple[str, str]:
    path = _files.path_of(place)
    at = path.rfind("/") + 1
    return path[:at].rstrip("/") or path[:at], path[at:]


def basename(path: PathName) -> str:
    return split(path)[1]


def dirname(path: PathName) -> str:
    return split(path)[0]


def splitext(place: PathName) -> tuple[str, str]:
    path = _files.path_of(place)
    _, dot, extension = basename(path).lstrip(".").rpartition(".")
    return (path[: -len(extension) - 1], dot + extension) if dot else (path, "")


def relpath(path: PathName, start: PathName = ".") -> str:
    if isabs(path) != isabs(start) or ".." in normpath(start).split("/"):
        __unsupported__("{} with these arguments", "relpath")
    goal, origin = [[name for name in normpath(each).split("/") if name not in ("", ".")] for each in (path, start)]
    while goal and origin and goal[0] == origin[0]:
        del goal[0], origin[0]
    return "/".join([".."] * len(origin) + goal) or "."
