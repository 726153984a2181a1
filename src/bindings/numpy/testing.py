"""NumPy's assertions. Its report on one that fails is not reproduced."""

import numpy as _np
import numpy._native as _native


def _require(name, test, actual, desired):
    a, b = _np.asarray(actual), _np.asarray(desired)
    if a.ndim and b.ndim and a.shape != b.shape or not _np.all(test(a, b) | (a != a) & (b != b)):
        _native.unsupported(f"the arrays differ, and the report of np.testing.{name}")


def assert_array_equal(actual, desired, err_msg=""):
    _require("assert_array_equal", _np.equal, actual, desired)


def assert_allclose(actual, desired, rtol=1e-07, atol=0, *, err_msg=""):
    _require("assert_allclose", lambda a, b: _np.isclose(a, b, rtol, atol), actual, desired)
