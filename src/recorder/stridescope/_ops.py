"""Names the function that PyTorch hands to a mode. What it means is the engine's business."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch

# These give no tensor. Knowing so only saves time.
_QUERIES = frozenset(
    """__bool__ __contains__ __deepcopy__ __dir__ __float__ __format__ __hash__ __index__ __int__ __len__ __reduce_ex__
    __repr__ __set__ __setstate__ __array__ __array_wrap__ __dlpack__ _base _grad _is_view _version data_ptr
    device dim dtype element_size get_device grad grad_fn is_complex is_contiguous is_cpu is_cuda is_floating_point
    is_leaf is_meta is_nested is_sparse item layout ndim ndimension nelement numel register_hook requires_grad
    requires_grad_ retain_grad shape share_memory_ storage storage_offset tolist untyped_storage""".split()
)
_WRITING_OPERATORS = frozenset(
    """__setitem__ __iadd__ __isub__ __imul__ __idiv__ __itruediv__ __ifloordiv__ __imod__ __ipow__ __iand__ __ior__
    __ixor__ __ilshift__ __irshift__""".split()
)
# In place, but only on the layout.
_RESTRIDING = frozenset(
    "as_strided_ detach_ resize_ resize_as_ set_ squeeze_ swapaxes_ swapdims_ t_ transpose_ unsqueeze_".split()
)

AUTOGRAD = "torch.autograd"
LAYERS = "torch.nn"
_SPELLINGS = {"__rdiv__": "__rtruediv__", "__idiv__": "__itruediv__", "log_sigmoid": "logsigmoid"}
_OWNERS = {
    "torch": "torch",
    "torch.functional": "torch",
    "torch._C._linalg": "torch.linalg",
    "torch._C._nested": "torch.nested",
    "torch._C._nn": "torch.nn.functional",
    "torch._tensor": "Tensor",
    "torch.nn.functional": "torch.nn.functional",
    "torch.nn.utils.rnn": "torch.nn.utils.rnn",
}


@dataclass(frozen=True)
class Op:
    owner: str
    name: str
    # PyTorch's Python functions pass on every keyword, which the program never wrote.
    defaults: Mapping[str, object] = field(default_factory=dict)

    @property
    def kinds_of_data(self) -> tuple[str, ...]:
        """The kinds of argument that are this op's data, and not a shape or an axis."""
        if self.name in ("__getitem__", "__setitem__"):
            return ("list",)
        takes_data = self.name in ("as_tensor", "asarray", "default_collate", "new", "new_tensor", "tensor")
        return ("list", "tuple", "number") if takes_data else ()

    @property
    def place_of_lengths(self) -> int | None:
        """Among its arguments. An encoder's padding mask says no more than lengths do."""
        return {"pack_padded_sequence": 1, "unpad_sequence": 1, "TransformerEncoder": 2}.get(self.name)

    @property
    def is_uninitialized(self) -> bool:
        return self.name.startswith(("empty", "new_empty"))

    @property
    def picks_elements(self) -> bool:
        """As a write, it may leave some of its target as it was."""
        return self.name.startswith(("__setitem__", "index_", "masked_", "put_", "scatter", "fill_diagonal_"))

    @property
    def asks_about_an_axis(self) -> bool:
        return self.name in ("size", "stride")

    @property
    def restrides(self) -> bool:
        return self.name in _RESTRIDING

    def is_default(self, keyword: str, value: object) -> bool:
        default = self.defaults.get(keyword, self)
        return value is default or (
            type(value) is type(default) and type(value) in (int, float, str) and value == default
        )

    def target(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> object:
        """What the call writes to, or None."""
        name = self.name
        is_in_place = name.endswith("_") and not name.endswith("__") and name not in _RESTRIDING
        if is_in_place or name in _WRITING_OPERATORS or kwargs.get("inplace") is True:
            return args[0] if args else kwargs.get("input")
        return kwargs.get("out")


def names_a_step(name: str) -> bool:
    is_query = name in _QUERIES or Op("", name).asks_about_an_axis or name in ("Size", "__init__")
    return not is_query and any(name in dir(owner) for owner in (torch.Tensor, torch, torch.nn.functional))


def op_of(function: Callable[..., Any]) -> Op | None:
    """None for one that is never a step."""
    name: str = getattr(function, "__name__", "call")
    module: str = getattr(function, "__module__", None) or ""
    qualified: str = getattr(function, "__qualname__", "")
    owner = _OWNERS.get(module, "")
    if name == "__get__":
        member = getattr(function, "__self__", None)
        owner, name = "Tensor", getattr(getattr(member, "fget", member), "__name__", "")
    elif qualified.startswith(("TensorBase.", "_TensorBase.", "Tensor.")):
        owner = "Tensor"
    elif qualified.startswith("_VariableFunctionsClass."):
        owner = "torch"
    if name in ("backward", "grad") and inspect.isfunction(function):
        return Op(AUTOGRAD, name)
    if name in _QUERIES or module.startswith(("torch.autograd", "torch.nn.init")):
        return None
    if module.startswith("torch._C._"):
        name = name.removeprefix(module.removeprefix("torch._C._") + "_")  # linalg_norm
    if name == "_nested_get_values":
        return Op("Tensor", "values")
    return Op(owner, _SPELLINGS.get(name, name.removesuffix("_with_indices")), _defaults_of(function))


def _defaults_of(function: object) -> dict[str, object]:
    if not inspect.isfunction(function):
        return {}
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    return {**dict(zip(reversed(names), reversed(function.__defaults__ or ()))), **(function.__kwdefaults__ or {})}
