"""What the real libraries find in a value, in the form of `stridescope inspect --json`."""

import math

import numpy as np
import torch


def plain(value):
    return repr(value) if isinstance(value, float) and not math.isfinite(value) else value


def leaves(root):
    found, storages = [], {}

    def array(path, dtype, value, stride, offset, storage):
        leaf = {"path": path, "dtype": dtype, "shape": list(value.shape), "stride": list(stride)}
        leaf |= {"storage_offset": offset, "storage": storages.setdefault(storage, len(storages))}
        if not dtype.startswith(("complex", "float8")):
            leaf["values"] = [plain(number) for number in value.flatten().tolist()]
        found.append(leaf)

    def walk(path, value):
        if isinstance(value, torch.Tensor):
            dtype = str(value.dtype).removeprefix("torch.")
            array(path, dtype, value, value.stride(), value.storage_offset(), value.untyped_storage()._cdata)
        elif isinstance(value, np.ndarray):
            array(path, value.dtype.name, value, [step // value.itemsize for step in value.strides], 0, id(value))
        elif isinstance(value, np.generic):
            walk(path, value.item())
        elif isinstance(value, torch.nn.Module):
            walk(path, vars(value))
        elif isinstance(value, dict):
            for key, item in value.items():
                walk([*path, key], item)
        elif isinstance(value, (list, tuple, set)):
            for position, item in enumerate(value):
                walk([*path, position], item)
        elif isinstance(value, bytes):
            found.append({"path": path, "bytes": len(value)})
        elif isinstance(value, torch.dtype):
            found.append({"path": path, "unknown": str(value)})
        else:
            found.append({"path": path, "value": plain(value)})

    walk([], root)
    return found
