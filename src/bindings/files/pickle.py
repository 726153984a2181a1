"""Only the errors that torch.load raises."""


class PickleError(Exception):
    __module__ = "_pickle"


class UnpicklingError(PickleError):
    __module__ = "_pickle"
