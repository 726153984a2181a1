from functools import wraps as _wraps


class ContextDecorator:
    def _fresh(self):
        return self

    def __call__(self, function):
        @_wraps(function)
        def guarded(*args, **kwargs):
            with self._fresh():
                return function(*args, **kwargs)

        return guarded


class _GeneratorContext(ContextDecorator):
    def __init__(self, start):
        self._start = start
        self._steps = start()

    def _fresh(self):
        return _GeneratorContext(self._start)

    def __enter__(self):
        for value in self._steps:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind, error, traceback):
        try:
            next(self._steps) if kind is None else self._steps.throw(error)
        except StopIteration:
            return kind is not None
        raise RuntimeError("generator didn't stop" + ("" if kind is None else " after throw()"))


def contextmanager(function):
    return _wraps(function)(lambda *args, **kwargs: _GeneratorContext(lambda: function(*args, **kwargs)))


class nullcontext:
    def __init__(self, enter_result=None):
        self.enter_result = enter_result

    def __enter__(self):
        return self.enter_result

    def __exit__(self, *exception):
        return None


class suppress(nullcontext):
    def __init__(self, *exceptions):
        super().__init__()
        self._exceptions = exceptions

    def __exit__(self, kind, error, traceback):
        return isinstance(error, self._exceptions)


@contextmanager
def redirect_stdout(target):
    import sys

    previous, sys.stdout = sys.stdout, target
    try:
        yield target
    finally:
        sys.stdout = previous
