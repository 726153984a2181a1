"""torch.functional, which programs import for the `F` that it has imported."""

from torch import broadcast_tensors, einsum, meshgrid, norm, split, tensordot, unique  # noqa: F401
from torch.nn import functional as F  # noqa: F401
