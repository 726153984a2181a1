"""torch.compiler. Nothing is compiled here."""

from torch._compiling import compile, is_compiling  # noqa: F401


def reset() -> None:
    """There are no compiled graphs to forget."""
