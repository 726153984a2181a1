"""The exceptions of NumPy."""

from numpy._layouts import AxisError  # noqa: F401
