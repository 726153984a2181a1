"""torch.testing."""

from __future__ import annotations as _annotations

import torch

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__


# Relative and absolute, by dtype. Other dtypes must be equal.
_TOLERANCES = {
    torch.float16: (1e-3, 1e-5),
    torch.bfloat16: (1.6e-2, 1e-5),
    torch.float32: (1.3e-6, 1e-5),
    torch.float64: (1e-7, 1e-7),
}


def assert_close(
    actual: Tensor | float,
    expected: Tensor | float,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    **others: Any,
) -> None:
    if others or (rtol is None) != (atol is None) or not (torch.is_tensor(actual) and torch.is_tensor(expected)):
        __unsupported__("this form of torch.testing.assert_close")
    for name in ("shape", "dtype"):
        found, wanted = getattr(actual, name), getattr(expected, name)
        if found != wanted:
            raise AssertionError(f"The values for attribute '{name}' do not match: {found} != {wanted}.")
    if rtol is None:
        rtol, atol = _TOLERANCES.get(actual.dtype, (0, 0))
    if not torch.allclose(actual, expected, rtol, atol, equal_nan):
        __unsupported__("the report of torch.testing.assert_close on tensors that differ, as these do,")
