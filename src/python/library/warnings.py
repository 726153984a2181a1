"""Warnings go to stderr in Python; here they are notes."""

_is_ignored = False


def warn(message, category=UserWarning, stacklevel=1):
    if not _is_ignored:
        __note__(f"{(type(message) if isinstance(message, Warning) else category).__name__}: {message}")


def filterwarnings(action, message="", category=Warning, module="", lineno=0, append=False):
    global _is_ignored
    if action == "error":
        __unsupported__("turning warnings into errors")
    if not message and category is Warning:
        _is_ignored = action == "ignore"


def simplefilter(action, category=Warning, lineno=0, append=False):
    filterwarnings(action, category=category)


class catch_warnings:
    def __init__(self, *, record=False):
        if record:
            __unsupported__("recording warnings")

    def __enter__(self):
        self._saved = _is_ignored

    def __exit__(self, *exception):
        global _is_ignored
        _is_ignored = self._saved
