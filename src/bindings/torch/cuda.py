"""torch.cuda. A GPU is simulated: its tensors are labelled, and calculated as on the CPU."""

from __future__ import annotations as _annotations

import torch
from torch.cuda import _choose_gpu, _unmeasured, current_device, is_available

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from bindings.hints import Device


class OutOfMemoryError(RuntimeError):
    __module__ = "torch"


def device_count() -> int:
    return int(is_available())


def is_bf16_supported(including_emulation: bool = True) -> bool:
    return is_available()


def set_device(device: Device) -> None:
    if isinstance(device, int) and device < 0:
        return
    if torch.device(device).type != "cuda":
        raise ValueError(f"Expected a cuda device, but got: {device}")
    _choose_gpu(device)


class device:
    def __init__(self, device: Device | None) -> None:
        self._chosen = -1 if device is None else device

    def __enter__(self) -> None:
        self._before = current_device()
        set_device(self._chosen)

    def __exit__(self, *error: object) -> None:
        set_device(self._before)


def manual_seed(seed: int) -> None:
    """The numbers that a GPU draws are not known, whatever the seed."""


manual_seed_all = manual_seed


def empty_cache() -> None:
    """There is no GPU memory to free."""


def synchronize(device: Device | None = None) -> None:
    """Each call has finished when it returns."""


def get_device_name(device: Device | None = None) -> str:
    return "Simulated GPU"


def memory_allocated(device: Device | None = None) -> int:
    return _unmeasured().item()


max_memory_allocated = memory_reserved = max_memory_reserved = memory_allocated


def reset_peak_memory_stats(device: Device | None = None) -> None:
    """No GPU memory is measured."""


reset_max_memory_allocated = reset_peak_memory_stats


def get_device_properties(device: Device | None = None) -> object:
    from _skipped import Unknown

    return Unknown("platform")


get_device_capability = memory_summary = get_device_properties


class Event:
    def __init__(self, enable_timing: bool = False) -> None:
        """Nothing is timed."""

    def record(self) -> None:
        """Each call has finished when it returns."""

    synchronize = record

    def elapsed_time(self, end_event: Event) -> float:
        from time import _unknown_seconds

        return _unknown_seconds()
