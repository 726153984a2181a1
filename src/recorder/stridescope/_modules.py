"""Walks a module without its own methods, which are the program's to override."""

from __future__ import annotations

from collections.abc import Iterator

import torch
from torch import nn


def dotted(path: str, name: str) -> str:
    return f"{path}.{name}" if path and name else path or name


def parts_of(module: nn.Module, path: str = "", outer: tuple[int, ...] = ()) -> Iterator[tuple[str, nn.Module]]:
    """The module and all within it, each under every path that leads to it."""
    yield path, module
    outer += (id(module),)
    for name, part in module._modules.items():
        if part is not None and id(part) not in outer:
            # Programs do file a module under itself.
            yield from parts_of(part, dotted(path, name if isinstance(name, str) else type(name).__name__), outer)


def members_of(module: nn.Module, with_buffers: bool = True) -> Iterator[tuple[str, torch.Tensor]]:
    for path, part in parts_of(module):
        members = (*part._parameters.items(), *(part._buffers.items() if with_buffers else ()))
        yield from ((dotted(path, name), tensor) for name, tensor in members if tensor is not None)
