"""Of torch.nn.utils: parameters as one vector, and weights that are made anew before each call."""

from __future__ import annotations as _annotations

import torch
from torch.nn import Parameter
from torch.nn import functional as F
from torch.nn._support import as_one_step, as_steps, label

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Iterable

    from torch import Tensor
    from torch.nn import Module


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    return as_steps(torch.cat, [parameter.view(-1) for parameter in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    start = 0
    for parameter in parameters:
        parameter.data = vec[start : start + parameter.numel()].view_as(parameter).data
        start += parameter.numel()


class WeightNorm:
    """The hook that makes the weight before each call."""

    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, -1 if dim is None else dim

    def lengths(self, weight: Tensor) -> Tensor:
        if self.dim == -1:
            return weight.norm()
        rows = weight.transpose(0, self.dim).reshape(weight.size(self.dim), -1)
        return rows.norm(2, 1).view([-1] + [1] * (weight.dim() - 1)).transpose(0, self.dim)

    def compute_weight(self, module: Module) -> Tensor:
        def scaled(direction: Tensor, length: Tensor) -> Tensor:
            weight = direction * (length / self.lengths(direction))
            return label(weight, "WeightNormInterfaceBackward0") if self.dim in (0, weight.dim() - 1) else weight

        return as_one_step("weight_norm", scaled, getattr(module, self.name + "_v"), getattr(module, self.name + "_g"))

    def __call__(self, module: Module, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module))


def _hook_key(module: Module, name: str) -> int | None:
    hooks = module._forward_pre_hooks.items()
    return next((key for key, hook in hooks if isinstance(hook, WeightNorm) and hook.name == name), None)


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    if _hook_key(module, name) is not None:
        raise RuntimeError(f"Cannot register two weight_norm hooks on the same parameter {name}")
    hook, weight = WeightNorm(name, dim), getattr(module, name).detach()
    del module._parameters[name]
    module.register_parameter(name + "_g", Parameter(hook.lengths(weight)))
    module.register_parameter(name + "_v", Parameter(weight))
    hook(module, None)
    module.register_forward_pre_hook(hook)
    return module


def remove_weight_norm(module: Module, name: str = "weight") -> Module:
    if (key := _hook_key(module, name)) is None:
        raise ValueError(f"weight_norm of '{name}' not found in {module}")
    weight = module._forward_pre_hooks.pop(key).compute_weight(module)
    delattr(module, name)
    del module._parameters[name + "_g"], module._parameters[name + "_v"]
    setattr(module, name, Parameter(weight.detach()))
    return module


class SpectralNorm:
    """The hook that divides a weight by its largest singular value, which it finds by power iteration."""

    def __init__(self, name: str, n_power_iterations: int, dim: int, eps: float) -> None:
        self.name, self.n_power_iterations, self.dim, self.eps = name, n_power_iterations, dim, eps

    def __call__(self, module: Module, inputs: object) -> None:
        def scaled(weight: Tensor, u: Tensor, v: Tensor) -> Tensor:
            matrix = weight.movedim(self.dim, 0).reshape(len(u), -1)
            with torch.no_grad():
                for _ in range(self.n_power_iterations if module.training else 0):
                    v.copy_(F.normalize(matrix.T.mv(u), dim=0, eps=self.eps))
                    u.copy_(F.normalize(matrix.mv(v), dim=0, eps=self.eps))
            return weight / u.clone().dot(matrix.mv(v.clone()))

        parts = [getattr(module, self.name + ending) for ending in ("_orig", "_u", "_v")]
        setattr(module, self.name, as_one_step("spectral_norm", scaled, *parts))


def spectral_norm(
    module: Module, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Module:
    if dim is None:
        dim = int(isinstance(module, (torch.nn.ConvTranspose1d, torch.nn.ConvTranspose2d, torch.nn.ConvTranspose3d)))
    weight = module._parameters.pop(name)
    module.register_parameter(name + "_orig", weight)
    setattr(module, name, weight.data)
    for ending, size in (("_u", weight.size(dim)), ("_v", weight.numel() // weight.size(dim))):
        module.register_buffer(name + ending, F.normalize(weight.new_empty(size).normal_(), dim=0, eps=eps))
    module.register_forward_pre_hook(SpectralNorm(name, n_power_iterations, dim, eps))
    return module
