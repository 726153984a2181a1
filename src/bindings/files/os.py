"""The environment, and the files of the private folder, in which every folder exists."""

import _files

environ = {}
getenv = environ.get
sep = "/"
fspath = _files.path_of
remove = unlink = _files.remove


def makedirs(name, mode=0o777, exist_ok=False):
    _files.folders.add(_files.normal_path(fspath(name)))


def mkdir(path, mode=0o777):
    makedirs(path)
