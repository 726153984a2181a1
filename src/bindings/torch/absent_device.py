"""torch.mps and torch.xpu, as on a machine without them."""


def is_available() -> bool:
    return False


def device_count() -> int:
    return 0
