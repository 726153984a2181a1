"""The environment, and the files of the private folder, in which every folder exists."""

from __future__ import annotations as _annotations

import _files

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from bindings.hints import PathName


environ = {}
getenv = environ.get
sep = "/"
fspath = _files.path_of
remove = unlink = _files.remove


def makedirs(name: PathName, mode: int = 0o777, exist_ok: bool = False) -> None:
    _files.folders.add(_files.normal_path(fspath(name)))


def mkdir(path: PathName, mode: int = 0o777) -> None:
    makedirs(path)
