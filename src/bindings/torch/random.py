"""torch.random."""

from torch import default_generator, initial_seed, manual_seed  # noqa: F401
