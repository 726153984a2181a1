"""torch.finfo and torch.iinfo."""

from __future__ import annotations as _annotations

import torch


class finfo:
    def __init__(self, type: torch.dtype | None = None) -> None:
        dtype = torch.float64 if type is float else type or torch.get_default_dtype()
        if not dtype.is_floating_point:
            raise TypeError(
                "torch.finfo() requires a floating point input type. Use torch.iinfo to handle 'torch.finfo'"
            )
        self.dtype = str(dtype)[6:]
        self.bits = 8 * dtype.itemsize
        fraction_bits, digits = {"float16": (10, 3), "bfloat16": (7, 2), "float32": (23, 6), "float64": (52, 15)}[
            self.dtype
        ]
        largest_exponent = 2 ** (self.bits - fraction_bits - 2) - 1
        self.eps = 2.0**-fraction_bits
        self.max = (2 - self.eps) * 2.0**largest_exponent
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - largest_exponent)
        self.resolution = 10.0**-digits

    def __repr__(self) -> str:
        names = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        return "finfo(" + "".join(f"{name}={getattr(self, name):g}, " for name in names) + f"dtype={self.dtype})"


class iinfo:
    def __init__(self, type: torch.dtype) -> None:
        dtype = torch.int64 if type is int else type
        if dtype is torch.bool:
            raise TypeError("torch.bool is not supported by torch.iinfo")
        if dtype.is_floating_point:
            raise TypeError("torch.iinfo() requires an integer input type. Use torch.finfo to handle 'torch.iinfo'")
        self.dtype = str(dtype)[6:]
        self.bits = 8 * dtype.itemsize
        self.min = -(2 ** (self.bits - 1)) if dtype.is_signed else 0
        self.max = self.min + 2**self.bits - 1

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"
