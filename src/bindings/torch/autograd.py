"""The switches that decide whether results get a grad_fn."""

import torch


class enable_grad:
    _mode = True

    def __new__(cls, function=None):
        switch = object.__new__(cls)
        return switch(function) if callable(function) else switch

    def __enter__(self):
        self._before = torch.is_grad_enabled()
        torch._set_grad_enabled(self._mode)

    def __exit__(self, *error):
        torch._set_grad_enabled(self._before)

    def __call__(self, function):
        def switched(*args, **kwargs):
            with set_grad_enabled(self._mode):
                return function(*args, **kwargs)

        switched.__name__ = function.__name__
        return switched


class no_grad(enable_grad):
    _mode = False


class inference_mode(no_grad):
    def __init__(self, mode=True):
        self._mode = not mode


class set_grad_enabled(enable_grad):
    """It also works as a plain call, so it switches at once."""

    def __new__(cls, mode):
        return object.__new__(cls)

    def __init__(self, mode):
        self._mode = mode
        super().__enter__()

    def __enter__(self):
        torch._set_grad_enabled(self._mode)

    def __call__(self, function):
        self.__exit__()
        return super().__call__(function)
