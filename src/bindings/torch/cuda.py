"""torch.cuda, as on a machine without a GPU."""


def is_available():
    return False


def device_count():
    return 0


def manual_seed(seed):
    """There is no GPU generator to seed."""


manual_seed_all = manual_seed


def empty_cache():
    """There is no GPU memory to free."""
