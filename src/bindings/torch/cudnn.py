"""torch.backends.cudnn. It comes with the GPU, and only `enabled` is read."""

from torch.cuda import is_available

enabled = True
benchmark = False
deterministic = False
allow_tf32 = True


def version() -> object:
    from _skipped import Unknown

    return Unknown("platform") if is_available() else None
