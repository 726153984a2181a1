from abc import ABCMeta as _ABCMeta


class Number(metaclass=_ABCMeta):
    pass


class Real(Number):
    pass


class Integral(Real):
    pass


Real.register(float)
Integral.register(int)
