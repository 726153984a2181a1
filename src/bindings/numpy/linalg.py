"""Of np.linalg, the Euclidean norm."""

import numpy as _np
import numpy._native as _native


def _norm(x, ord=None, axis=None, keepdims=False):
    x = _np.asarray(x)
    if ord is not None and (ord != 2 or not isinstance(axis, int) and x.ndim != 1):
        _native.unsupported(f"np.linalg.norm with ord={ord!r}")
    x = x if x.dtype.kind == "f" else x.astype(float)
    return _np.sqrt((x * x).sum(axis, keepdims=keepdims))


norm = _native.computes("norm", _norm, "norm")
