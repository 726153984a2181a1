"""torch.distributed, in a program that is its only process."""


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return False
