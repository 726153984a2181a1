"""torch.cuda, as on a machine without a GPU."""


def is_available() -> bool:
    return False


def device_count() -> int:
    return 0


def manual_seed(seed: int) -> None:
    """There is no GPU generator to seed."""


manual_seed_all = manual_seed


def empty_cache() -> None:
    """There is no GPU memory to free."""
