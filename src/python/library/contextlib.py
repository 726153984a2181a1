from __future__ import annotations as _annotations

from functools import wraps as _wraps

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator
    from typing import IO, Any


class ContextDecorator:
    def _fresh(self) -> ContextDecorator:
        return self

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @_wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            with self._fresh():
                return function(*args, **kwargs)

        return guarded


class _GeneratorContext(ContextDecorator):
    def __init__(self, start: Callable[[], Generator[Any, Any, Any]]) -> None:
        self._start = start
        self._steps = start()

    def _fresh(self) -> ContextDecorator:
        return _GeneratorContext(self._start)

    def __enter__(self) -> Any:
        for value in self._steps:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: object) -> bool:
        try:
            next(self._steps) if kind is None else self._steps.throw(error)  # type: ignore[arg-type]
        except StopIteration:
            return kind is not None
        raise RuntimeError("generator didn't stop" + ("" if kind is None else " after throw()"))


def contextmanager(function: Callable[..., Any]) -> Callable[..., Any]:
    return _wraps(function)(lambda *args, **kwargs: _GeneratorContext(lambda: function(*args, **kwargs)))


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *exception: object) -> None:
        return None


class suppress(nullcontext):
    def __init__(self, *exceptions: type[BaseException]) -> None:
        super().__init__()
        self._exceptions = exceptions

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: object) -> bool:
        return isinstance(error, self._exceptions)


@contextmanager
def redirect_stdout(target: IO[str]) -> Iterator[IO[str]]:
    import sys

    previous, sys.stdout = sys.stdout, target
    try:
        yield target
    finally:
        sys.stdout = previous
