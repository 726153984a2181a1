import _files

sep = "/"


def getsize(filename):
    if _files.normal_path(_files.path_of(filename)) in _files.zipped:
        _files.note_size_differs()
    return _files.size_of(filename)


def isfile(path):
    return _files.exists(_files.path_of(path))


def exists(path):
    return path != "" and (_files.normal_path(_files.path_of(path)) in _files.folders or isfile(path))


def join(path, *parts):
    for part in parts:
        path = part if part.startswith("/") or not path else path + part if path.endswith("/") else path + "/" + part
    return path


def split(path):
    at = path.rfind("/") + 1
    return path[:at].rstrip("/") or path[:at], path[at:]


def basename(path):
    return split(path)[1]


def dirname(path):
    return split(path)[0]


def splitext(path):
    _, dot, extension = basename(path).lstrip(".").rpartition(".")
    return (path[: -len(extension) - 1], dot + extension) if dot else (path, "")
