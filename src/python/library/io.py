SEEK_SET, SEEK_CUR, SEEK_END = range(3)


class _Buffer:
    __real_names__ = "detach fileno getbuffer isatty read1 readinto"

    def __init__(self, initial):
        self._content = self._checked(initial)
        self._position = 0
        self.closed = False

    def _open_content(self):
        if self.closed:
            raise ValueError("I/O operation on closed file" + ("." if isinstance(self, BytesIO) else ""))
        return self._content

    def getvalue(self):
        return self._open_content()

    def tell(self):
        self._open_content()
        return self._position

    def seek(self, offset, whence=0):
        if whence == 0 and offset < 0:
            raise ValueError(f"negative seek value {offset}")
        self._position = max((0, self._position, len(self._open_content()))[whence] + offset, 0)
        return self._position

    def read(self, size=-1):
        end = None if size is None or size < 0 else self._position + size
        piece = self._open_content()[self._position : end]
        self._position += len(piece)
        return piece

    def readline(self):
        end = self._open_content().find(self._newline, self._position)
        return self.read(-1 if end < 0 else end + 1 - self._position)

    def readlines(self):
        return list(self)

    def write(self, piece):
        content, start = self._open_content(), self._position
        self._position += len(self._checked(piece))
        self._content = content[:start] + self._zero * (start - len(content)) + piece + content[self._position :]
        return len(piece)

    def writelines(self, lines):
        for line in lines:
            self.write(line)

    def truncate(self, size=None):
        size = self._position if size is None else size
        self._content = self._open_content()[:size]
        return size

    def flush(self):
        pass

    def close(self):
        self.closed = True

    def seekable(self):
        return True

    readable = writable = seekable

    def __iter__(self):
        return iter(self.readline, self._zero[:0])

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()


class BytesIO(_Buffer):
    __message_name__ = "_io.BytesIO"
    __module__ = "_io"
    _zero, _newline = b"\0", b"\n"

    def __init__(self, initial_bytes=b""):
        super().__init__(initial_bytes)

    def _checked(self, piece):
        if not isinstance(piece, bytes):
            raise TypeError(f"a bytes-like object is required, not '{type(piece).__name__}'")
        return piece

    def getbuffer(self):
        return _View(self.getvalue())


class _View:
    """The part of a memoryview that programs use to measure a buffer."""

    __real_names__ = "__getitem__ __setitem__ cast hex release tolist"

    def __init__(self, content):
        self._content = content
        self.nbytes = len(content)

    def __len__(self):
        return self.nbytes

    def tobytes(self):
        return self._content

    __bytes__ = tobytes


class StringIO(_Buffer):
    __message_name__ = "_io.StringIO"
    __module__ = "_io"
    _zero, _newline = "\0", "\n"

    def __init__(self, initial_value=""):
        super().__init__(initial_value)

    def _checked(self, piece):
        if not isinstance(piece, str):
            raise TypeError(f"string argument expected, got '{type(piece).__name__}'")
        return piece
