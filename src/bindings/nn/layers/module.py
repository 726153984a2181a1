"""nn.Module: a tree of parameters, buffers and other modules."""

from __future__ import annotations as _annotations

import torch
from torch.nn import Parameter
from torch.nn._support import type_in_errors

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from typing import Any, Self

    from torch import Tensor

    from bindings.hints import Device, __unsupported__


_TABLES = ("_parameters", "_buffers", "_modules")


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _distinct(pairs: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = set()
    for name, value in pairs:
        if id(value) not in seen:
            seen.add(id(value))
            yield name, value


def _present(table: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in table.items() if value is not None]


class RemovableHandle:
    def __init__(self, hooks: dict[Any, Callable[..., Any]], hook: Callable[..., Any]) -> None:
        self._hooks = hooks
        hooks[self] = hook

    def remove(self) -> None:
        self._hooks.pop(self, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.remove()


class Module:
    __real_names__ = (
        "T_destination call_super_init compile dump_patches get_extra_state ipu mtia register_backward_hook "
        "register_full_backward_hook register_full_backward_pre_hook register_load_state_dict_post_hook "
        "register_load_state_dict_pre_hook register_state_dict_post_hook register_state_dict_pre_hook set_extra_state "
        "set_submodule share_memory to_empty xpu _call_impl _load_from_state_dict _named_members _save_to_state_dict "
        "_version"
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if kwargs:
            raise TypeError(f"{self._get_name()}.__init__() got an unexpected keyword argument '{list(kwargs)[0]}'")
        if args:
            raise TypeError(f"{self._get_name()}.__init__() takes 1 positional argument but {len(args) + 1} were given")
        vars(self).update(training=True, _parameters={}, _buffers={}, _non_persistent_buffers_set=set())
        vars(self).update(_backward_hooks={}, _forward_hooks={}, _forward_pre_hooks={}, _modules={})

    # Calling.

    def forward(self, *input: Any) -> Any:
        raise NotImplementedError(f'Module [{self._get_name()}] is missing the required "forward" function')

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        # PyTorch's error for a forgotten `super().__init__()` names the first of these.
        if not (self._backward_hooks or self._forward_hooks or self._forward_pre_hooks):
            return self.forward(*args, **kwargs)
        for hook in list(self._forward_pre_hooks.values()):
            if (replaced := hook(self, args)) is not None:
                args = replaced if isinstance(replaced, tuple) else (replaced,)
        output = self.forward(*args, **kwargs)
        for hook in list(self._forward_hooks.values()):
            if (replaced := hook(self, args, output)) is not None:
                output = replaced
        return output

    def register_forward_hook(self, hook: Callable[..., Any], **options: Any) -> RemovableHandle:
        return self._add_hook(self._forward_hooks, hook, options)

    def register_forward_pre_hook(self, hook: Callable[..., Any], **options: Any) -> RemovableHandle:
        return self._add_hook(self._forward_pre_hooks, hook, options)

    def _add_hook(
        self, hooks: dict[Any, Callable[..., Any]], hook: Callable[..., Any], options: dict[str, Any]
    ) -> RemovableHandle:
        for name, value in options.items():
            if value:
                __unsupported__(f"the argument '{name}' of a hook")
        return RemovableHandle(hooks, hook)

    # Registration: an attribute that holds a parameter, a buffer or a module lives in that kind's table.

    def _table_with(self, name: str) -> str | None:
        own = vars(self)
        for table in _TABLES:
            if name in own.get(table, ()):
                return table
        return None

    def __getattr__(self, name: str) -> Any:
        table = self._table_with(name)
        if table is None:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return vars(self)[table][name]

    def __setattr__(self, name: str, value: Any) -> None:
        table = self._table_with(name)
        if isinstance(value, Parameter):
            self._make_room(name, "_parameters", "parameters")
            self.register_parameter(name, value)
        elif isinstance(value, Module) and table != "_parameters":
            self._make_room(name, "_modules", "module")
            self._modules[name] = value
        elif table is None:
            object.__setattr__(self, name, value)
        elif value is None or (table == "_buffers" and isinstance(value, torch.Tensor)):
            vars(self)[table][name] = value
        else:
            kind, wanted = {
                "_parameters": ("parameter", "torch.nn.Parameter"),
                "_buffers": ("buffer", "torch.nn.Buffer, torch.Tensor"),
                "_modules": ("child module", "torch.nn.Module"),
            }[table]
            raise TypeError(f"cannot assign '{type_in_errors(value)}' as {kind} '{name}' ({wanted} or None expected)")

    def __delattr__(self, name: str) -> None:
        table = self._table_with(name)
        if table is None:
            object.__delattr__(self, name)
        else:
            del vars(self)[table][name]

    def _check_started(self, kind: str) -> None:
        if "_modules" not in vars(self):
            raise AttributeError(f"cannot assign {kind} before Module.__init__() call")

    def _make_room(self, name: str, table: str, kind: str) -> None:
        self._check_started(kind)
        vars(self).pop(name, None)
        if self._table_with(name) not in (None, table):
            Module.__delattr__(self, name)

    def _check_name(self, name: str, table: str, kind: str) -> None:
        self._check_started(kind)
        if not isinstance(name, str):
            raise TypeError(f"{kind} name should be a string. Got {type_in_errors(name)}")
        if "." in name:
            raise KeyError(f'{kind} name can\'t contain "."' + (f", got: {name}" if kind == "module" else ""))
        if not name:
            raise KeyError(f'{kind} name can\'t be empty string ""')
        if name not in vars(self)[table] and (
            name in vars(self) or self._table_with(name) or hasattr(type(self), name)
        ):
            raise KeyError(f"attribute '{name}' already exists")

    def register_parameter(self, name: str, param: Tensor | None) -> None:
        self._check_name(name, "_parameters", "parameter")
        if param is not None and not isinstance(param, Parameter):
            raise TypeError(
                f"cannot assign '{type_in_errors(param)}' object to parameter '{name}' "
                "(torch.nn.Parameter or None required)"
            )
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        self._check_name(name, "_buffers", "buffer")
        if tensor is not None and not isinstance(tensor, torch.Tensor):
            raise TypeError(
                f"cannot assign '{type_in_errors(tensor)}' object to buffer '{name}' (torch Tensor or None required)"
            )
        self._buffers[name] = tensor
        self._non_persistent_buffers_set.discard(name)
        if not persistent:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Module | None) -> None:
        if module is not None and not isinstance(module, Module):
            raise TypeError(f"{type_in_errors(module)} is not a Module subclass")
        self._check_name(name, "_modules", "module")
        self._modules[name] = module

    register_module = add_module

    # Walking the tree.

    def _descendants(self, path: str, seen: set[Any] | None) -> list[tuple[str, Module]]:
        """This module first. `seen` is None to list a shared module at each of its places."""
        if seen is not None:
            if id(self) in seen:
                return []
            seen.add(id(self))
        found = [(path, self)]
        for name, child in _present(self._modules):
            found += child._descendants(_joined(path, name), seen)
        return found

    def _members(self, table: str, prefix: str, recurse: bool, remove_duplicate: bool) -> Iterable[tuple[str, Tensor]]:
        owners = self.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, self)]
        found = [(_joined(path, name), t) for path, owner in owners for name, t in _present(getattr(owner, table))]
        return _distinct(found) if remove_duplicate else found

    def named_modules(
        self, memo: set[Any] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        if memo is not None:
            __unsupported__("the argument 'memo' of named_modules")
        yield from self._descendants(prefix, set() if remove_duplicate else None)

    def named_children(self) -> Iterator[tuple[str, Module]]:
        yield from _distinct(_present(self._modules))

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        yield from self._members("_parameters", prefix, recurse, remove_duplicate)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        yield from self._members("_buffers", prefix, recurse, remove_duplicate)

    def modules(self) -> Iterator[Module]:
        return (module for _, module in self.named_modules())

    def children(self) -> Iterator[Module]:
        return (child for _, child in self.named_children())

    def parameters(self, recurse: bool = True) -> Iterator[Tensor]:
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def _get_member(self, target: str, table: str, description: str) -> Any:
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        if not hasattr(owner, name):
            raise AttributeError(f"{owner._get_name()} has no attribute `{name}`")
        if name not in getattr(owner, table):
            raise AttributeError(f"`{name}` is not {description}")
        return getattr(owner, name)

    def get_submodule(self, target: str) -> Module:
        return self._get_member(target, "_modules", "an nn.Module") if target else self

    def get_parameter(self, target: str) -> Tensor:
        return self._get_member(target, "_parameters", "an nn.Parameter")

    def get_buffer(self, target: str) -> Tensor:
        return self._get_member(target, "_buffers", "a buffer")

    def apply(self, fn: Callable[[Module], object]) -> Self:
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    # Modes and dtypes.

    def train(self, mode: bool = True) -> Self:
        if type(mode) is not bool:
            raise ValueError("training mode is expected to be boolean")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """With no backward pass there is never a gradient to clear."""

    def _apply(self, convert: Callable[[Tensor], Tensor]) -> Self:
        for module in self.modules():
            for _, parameter in _present(module._parameters):
                parameter.data = convert(parameter.data)
            for name, buffer in _present(module._buffers):
                module._buffers[name] = convert(buffer)
        return self

    def to(self, *args: Any, memory_format: torch.memory_format | None = None, **kwargs: Any) -> Self:
        # Only a call that names a dtype converts both of these to the same one.
        dtype, other = [torch.empty(0, dtype=probe).to(*args, **kwargs).dtype for probe in (torch.float, torch.double)]
        if not dtype.is_floating_point:
            raise TypeError(
                f"nn.Module.to only accepts floating point or complex dtypes, but got desired dtype={dtype}"
            )
        if dtype == other:
            self._apply(lambda tensor: tensor.to(dtype) if tensor.is_floating_point() else tensor)
        if memory_format is not None:
            self._apply(lambda tensor: tensor.to(memory_format=memory_format) if tensor.dim() in (4, 5) else tensor)
        return self

    def type(self, dst_type: torch.dtype | str) -> Self:
        return self._apply(lambda tensor: tensor.type(dst_type))

    def cuda(self, device: Device | None = None) -> Self:
        return self.to("cuda")

    def cpu(self) -> Self:
        return self

    def float(self) -> Self:
        return self.to(torch.float32)

    def double(self) -> Self:
        return self.to(torch.float64)

    def half(self) -> Self:
        return self.to(torch.float16)

    def bfloat16(self) -> Self:
        return self.to(torch.bfloat16)

    # Saving and loading.

    def _own_state(self) -> list[tuple[str, Tensor]]:
        kept = [pair for pair in _present(self._buffers) if pair[0] not in self._non_persistent_buffers_set]
        return _present(self._parameters) + kept

    def state_dict(
        self, destination: dict[str, Tensor] | None = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Tensor]:
        from collections import OrderedDict

        modules = self._descendants("", None)
        if destination is None:
            destination = OrderedDict()
            destination._metadata = {path for path, _ in modules}
        for path, module in modules:
            for name, tensor in module._own_state():
                destination[prefix + _joined(path, name)] = tensor if keep_vars else tensor.detach()
        return destination

    def load_state_dict(
        self, state_dict: Mapping[str, Tensor], strict: bool = True, assign: bool = False
    ) -> tuple[list[str], list[str]]:
        from torch.nn._state import load

        if assign:
            __unsupported__("the argument 'assign' of load_state_dict")
        return load(self, state_dict, strict)

    # Printing.

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        return ""

    def _child_texts(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        settings, children = self.extra_repr(), self._child_texts()
        if not children and "\n" not in settings:
            return f"{self._get_name()}({settings})"
        body = "\n".join([settings, *children] if settings else children).replace("\n", "\n  ")
        return f"{self._get_name()}(\n  {body}\n)"
