"""NumPy. Each module imported here adds its names to this one."""

from __future__ import annotations as _annotations

from math import e, inf, nan, pi  # noqa: F401

# isort: off
# In the order in which they need each other.
import numpy._arrays
import numpy._creation
import numpy._shapes
import numpy._indexing
import numpy._positions
import numpy._ufuncs
import numpy._reductions
import numpy._joining
import numpy._products
import numpy._sorting
import numpy._printing

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import Any


del numpy
__version__ = "2.5.4"
newaxis = None


# These modules are read only when a program asks for one of their names.
_LATER = {
    "_contractions": "convolve einsum inner kron tensordot",
    "_grids": "c_ diag_indices fromfunction fromiter indices insert logspace mgrid ogrid r_ ravel_multi_index resize",
    "_iteration": "nditer",
    "_statistics": "apply_along_axis average corrcoef cov digitize histogram intersect1d nan_to_num nanmax nanmean "
    "nanmin nansum percentile ptp searchsorted setdiff1d union1d",
}
_borrowed_names = " ".join(_LATER.values())


def __getattr__(name: str) -> Any:
    import numpy

    for module, names in _LATER.items():
        if name in names.split():
            getattr(numpy, module)
            return vars(numpy)[name]
    # Older tutorials use aliases that NumPy has removed.
    advice = {
        "float": "If you specifically wanted the numpy scalar type, use `np.float64` here.",
        "int": "When replacing `np.int`, you may wish to use e.g. "
        "`np.int64` or `np.int32` to specify the precision. If "
        "you wish to review your current use, check the release note link for additional information.",
    }
    if name in advice:
        raise AttributeError(
            f"module 'numpy' has no attribute '{name}'.\n`np.{name}` was "
            f"a deprecated alias for the builtin `{name}`. To "
            f"avoid this error in existing code, use `{name}` by itself. "
            "Doing this will not modify any behavior and is "
            f"safe. {advice[name]}\nThe aliases was originally deprecated "
            "in NumPy 1.20; for more details and guidance see "
            "the original release note at:\n    https://numpy.org/devdocs/release/1.20.0-notes.html#deprecations"
        )
    removed = "Inf:np.inf Infinity:np.inf infty:np.inf PINF:np.inf NINF:-np.inf NaN:np.nan float_:np.float64 "
    removed += "mat:np.asmatrix round_:np.round alltrue:np.all sometrue:np.any string_:np.bytes_ unicode_:np.str_"
    if successor := dict([pair.split(":") for pair in removed.split()]).get(name):
        raise AttributeError(f"`np.{name}` was removed in the NumPy 2.0 release. Use `{successor}` instead.")
    raise AttributeError(f"module 'numpy' has no attribute '{name}'")
