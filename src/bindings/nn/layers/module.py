"""nn.Module: a tree of parameters, buffers and other modules.

Programs override these methods, so each calls the others exactly as PyTorch's does. Helpers are functions, whose
names no subclass can take.
"""

from __future__ import annotations as _annotations

from collections import OrderedDict

import torch
from torch.nn import Parameter
from torch.nn._support import run_module, type_in_errors

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from typing import Any, Self

    from torch import Tensor
    from torch.utils.hooks import RemovableHandle

    from bindings.hints import Device, Hook, __unsupported__


_TABLES = ("_parameters", "_buffers", "_modules")
_HOOK_TABLES = (
    "_backward_pre_hooks _backward_hooks _is_full_backward_hook _forward_hooks _forward_hooks_with_kwargs "
    "_forward_hooks_always_called _forward_pre_hooks _forward_pre_hooks_with_kwargs _state_dict_hooks "
    "_state_dict_pre_hooks _load_state_dict_pre_hooks _load_state_dict_post_hooks"
).split()


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _add_hook(hooks: Any, hook: Hook, prepend: bool = False, *flags: tuple[Any, bool]) -> RemovableHandle:
    """Each flag is a table of the hooks that have some option, and whether this one has it."""
    from torch.utils.hooks import RemovableHandle

    handle = RemovableHandle(hooks, extra_dict=[table for table, _ in flags])
    hooks[handle.id] = hook
    for table, is_set in flags:
        if is_set:
            table[handle.id] = True
    if prepend:
        hooks.move_to_end(handle.id, last=False)
    return handle


def _choose_backward_hooks(module: Module, are_full: bool) -> None:
    if module._is_full_backward_hook is (not are_full):
        raise RuntimeError(
            "Cannot use both regular backward hooks and full backward hooks on a single Module. Please use only one "
            "of them."
        )
    module._is_full_backward_hook = are_full


def _table_with(module: Module, name: str) -> str | None:
    own = vars(module)
    for table in _TABLES:
        if name in own.get(table, ()):
            return table
    return None


def _check_started(module: Module, kind: str) -> None:
    if "_modules" not in vars(module):
        raise AttributeError(f"cannot assign {kind} before Module.__init__() call")


def _make_room(module: Module, name: str, table: str, kind: str) -> None:
    _check_started(module, kind)
    vars(module).pop(name, None)
    if _table_with(module, name) not in (None, table):
        Module.__delattr__(module, name)


def _is_taken(module: Module, name: str) -> bool:
    cls = type(module)
    if cls.__getattr__ is not Module.__getattr__ or any([name in vars(base) for base in cls.__mro__]):
        return hasattr(module, name)
    # The same answer, without the cost of raising an AttributeError.
    return name in vars(module) or _table_with(module, name) is not None


def _check_name(module: Module, name: str, table: str, kind: str) -> None:
    _check_started(module, kind)
    if not isinstance(name, str):
        raise TypeError(f"{kind} name should be a string. Got {type_in_errors(name)}")
    if "." in name:
        raise KeyError(f'{kind} name can\'t contain "."' + (f", got: {name}" if kind == "module" else ""))
    if not name:
        raise KeyError(f'{kind} name can\'t be empty string ""')
    if name not in vars(module)[table] and _is_taken(module, name):
        raise KeyError(f"attribute '{name}' already exists")


def _assign_buffer(module: Module, name: str, tensor: Tensor | None, persistent: bool) -> None:
    # What PyTorch passes to an override depends on its signature.
    if type(module).register_buffer is not Module.register_buffer:
        __unsupported__("assigning a buffer in a module that overrides register_buffer")
    module.register_buffer(name, tensor, persistent)


def _member(owner: Module, name: str, kind: type = object, description: str = "") -> Any:
    if not hasattr(owner, name):
        raise AttributeError(f"{owner._get_name()} has no attribute `{name}`")
    if not isinstance(found := getattr(owner, name), kind):
        raise AttributeError(f"`{name}` is not {description}")
    return found


def _placement(device: Any = None, dtype: Any = None, *rest: Any, tensor: Any = None, **named: Any) -> tuple[Any, Any]:
    """The device and the dtype that the arguments of `to` name."""
    model = device if isinstance(device, torch.Tensor) else tensor
    if model is not None:
        return model.device, model.dtype
    return (None, device) if isinstance(device, torch.dtype) else (device, dtype)


def _floats_as(dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    return lambda tensor: tensor.to(dtype) if tensor.is_floating_point() else tensor


def nested_text(name: str, settings: str, children: list[str]) -> str:
    if not children and "\n" not in settings:
        return f"{name}({settings})"
    body = "\n".join([settings, *children] if settings else children).replace("\n", "\n  ")
    return f"{name}(\n  {body}\n)"


class Module:
    __real_names__ = (
        "T_destination ipu mtia register_full_backward_pre_hook "
        "share_memory xpu _compiled_call_impl _get_backward_hooks _replicate_for_data_parallel _slow_forward "
        "_wrapped_call_impl"
    )
    __uncalled__ = "_get_backward_hooks _get_backward_pre_hooks"
    __protected__ = (
        "_all_weights _apply _call_impl _check_input_dim _conv_forward _ff_block _fill_padding_idx_with_zero "
        "_get_name _load_from_state_dict _mha_block _named_members _register_load_state_dict_pre_hook "
        "_register_state_dict_hook _reset_parameters _sa_block _save_to_state_dict _version"
    )

    call_super_init = False
    dump_patches = False
    _version = 1

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Our layers write their settings straight into their `__dict__`.
        if cls.__module__.startswith("torch.") and not cls.__module__.endswith(".container"):
            cls.__uncalled__ = vars(cls).get("__uncalled__", "") + " __setattr__"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        name = type(self).__name__
        if kwargs and not self.call_super_init:
            raise TypeError(f"{name}.__init__() got an unexpected keyword argument '{list(kwargs)[0]}'")
        if args and not self.call_super_init:
            raise TypeError(f"{name}.__init__() takes 1 positional argument but {len(args) + 1} were given")
        own = vars(self)
        own.update(training=True, _parameters={}, _buffers={}, _non_persistent_buffers_set=set())
        for table in _HOOK_TABLES:
            own[table] = OrderedDict()
        own.update(_is_full_backward_hook=None, _modules={})
        if self.call_super_init:
            super().__init__(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    # Calling.

    def forward(self, *input: Any) -> Any:
        raise NotImplementedError(f'Module [{type(self).__name__}] is missing the required "forward" function')

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._call_impl(*args, **kwargs)

    def _call_impl(self, /, *args: Any, **kwargs: Any) -> Any:
        forward = self.forward
        # PyTorch's error for a forgotten `super().__init__()` names the first of these.
        if not (self._backward_hooks or self._forward_hooks or self._forward_pre_hooks):
            return run_module(self, forward, *args, **kwargs)
        from torch.utils.hooks import _call_between_hooks

        return run_module(self, _call_between_hooks, self, forward, args, kwargs)

    def compile(self, *args: Any, **kwargs: Any) -> None:
        """Compiled code gives the same results."""

    def register_forward_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False, always_call: bool = False
    ) -> RemovableHandle:
        flags = (self._forward_hooks_with_kwargs, with_kwargs), (self._forward_hooks_always_called, always_call)
        return _add_hook(self._forward_hooks, hook, prepend, *flags)

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        return _add_hook(self._forward_pre_hooks, hook, prepend, (self._forward_pre_hooks_with_kwargs, with_kwargs))

    def register_full_backward_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        _choose_backward_hooks(self, True)
        return _add_hook(self._backward_hooks, hook, prepend)

    def register_backward_hook(self, hook: Hook) -> RemovableHandle:
        _choose_backward_hooks(self, False)
        return _add_hook(self._backward_hooks, hook)

    # Registration: an attribute that holds a parameter, a buffer or a module lives in that kind's table.

    def __getattr__(self, name: str) -> Any:
        table = _table_with(self, name)
        if table is None:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return vars(self)[table][name]

    def __setattr__(self, name: str, value: Any) -> None:
        table = _table_with(self, name)
        is_tensor = isinstance(value, torch.Tensor)
        if is_tensor and isinstance(value, Parameter):
            _make_room(self, name, "_parameters", "parameters")
            self.register_parameter(name, value)
        elif isinstance(value, Module) and table != "_parameters":
            _make_room(self, name, "_modules", "module")
            self._modules[name] = value
        elif is_tensor and table in (None, "_buffers") and "_is_buffer" in vars(value):
            _assign_buffer(self, name, value, value.persistent)
        elif table is None:
            super().__setattr__(name, value)
        elif table == "_buffers" and (is_tensor or value is None):
            _assign_buffer(self, name, value, name not in self._non_persistent_buffers_set)
        elif value is None and table == "_parameters":
            self.register_parameter(name, None)
        elif value is None:
            self._modules[name] = None
        else:
            kind, wanted = {
                "_parameters": ("parameter", "torch.nn.Parameter"),
                "_buffers": ("buffer", "torch.nn.Buffer, torch.Tensor"),
                "_modules": ("child module", "torch.nn.Module"),
            }[table]
            raise TypeError(f"cannot assign '{type_in_errors(value)}' as {kind} '{name}' ({wanted} or None expected)")

    def __delattr__(self, name: str) -> None:
        table = _table_with(self, name)
        if table is None:
            super().__delattr__(name)
        else:
            del vars(self)[table][name]
            self._non_persistent_buffers_set.discard(name)

    def register_parameter(self, name: str, param: Tensor | None) -> None:
        _check_name(self, name, "_parameters", "parameter")
        if param is not None and not isinstance(param, Parameter):
            raise TypeError(
                f"cannot assign '{type_in_errors(param)}' object to parameter '{name}' "
                "(torch.nn.Parameter or None required)"
            )
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        _check_name(self, name, "_buffers", "buffer")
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
        _check_name(self, name, "_modules", "module")
        self._modules[name] = module

    def register_module(self, name: str, module: Module | None) -> None:
        self.add_module(name, module)

    # Walking the tree. It is lazy, so a loop may replace the modules that it has yet to reach.

    def named_modules(
        self, memo: set[Any] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        memo = set() if memo is None else memo
        if self in memo:
            return
        if remove_duplicate:
            memo.add(self)
        yield prefix, self
        for name, child in self._modules.items():
            if child is not None:
                yield from child.named_modules(memo, _joined(prefix, name), remove_duplicate)

    def named_children(self) -> Iterator[tuple[str, Module]]:
        seen = {None}
        for name, child in self._modules.items():
            if child not in seen:
                seen.add(child)
                yield name, child

    def _named_members(
        self,
        get_members_fn: Callable[[Module], Iterable[tuple[str, Any]]],
        prefix: str = "",
        recurse: bool = True,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Tensor]]:
        seen = set()
        owners = self.named_modules(prefix=prefix, remove_duplicate=remove_duplicate) if recurse else [(prefix, self)]
        for path, owner in owners:
            for name, member in get_members_fn(owner):
                if member is not None and not (remove_duplicate and id(member) in seen):
                    seen.add(id(member))
                    yield _joined(path, name), member

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        reach: dict[str, Any] = dict(prefix=prefix, recurse=recurse, remove_duplicate=remove_duplicate)
        yield from self._named_members(lambda owner: owner._parameters.items(), **reach)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        reach: dict[str, Any] = dict(prefix=prefix, recurse=recurse, remove_duplicate=remove_duplicate)
        yield from self._named_members(lambda owner: owner._buffers.items(), **reach)

    def modules(self, remove_duplicate: bool = True) -> Iterator[Module]:
        for _, module in self.named_modules(remove_duplicate=remove_duplicate):
            yield module

    def children(self) -> Iterator[Module]:
        for _, child in self.named_children():
            yield child

    def parameters(self, recurse: bool = True) -> Iterator[Tensor]:
        for _, parameter in self.named_parameters(recurse=recurse):
            yield parameter

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        for _, buffer in self.named_buffers(recurse=recurse):
            yield buffer

    def get_submodule(self, target: str) -> Module:
        found = self
        for name in target.split(".") if target else ():
            found = _member(found, name, Module, "an nn.Module")
        return found

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        if not target:
            raise ValueError("Cannot set the submodule without a target name!")
        if not isinstance(module, Module):
            raise ValueError(f"`module` is not an nn.Module, found {type(module)}")
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path) if path else self
        if strict or hasattr(owner, name):
            _member(owner, name, Module, "an nn.Module")
        setattr(owner, name, module)

    def get_parameter(self, target: str) -> Tensor:
        path, _, name = target.rpartition(".")
        return _member(self.get_submodule(path), name, Parameter, "an nn.Parameter")

    def get_buffer(self, target: str) -> Tensor:
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        buffer = _member(owner, name)
        if name not in owner._buffers:
            raise AttributeError(f"`{name}` is not a buffer")
        return buffer

    def apply(self, fn: Callable[[Module], object]) -> Self:
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    # Modes, dtypes and devices.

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
        for parameter in self.parameters():
            if set_to_none:
                parameter.grad = None
            elif parameter.grad is not None:
                parameter.grad.detach_().zero_()

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        for child in self.children() if recurse else ():
            child._apply(fn)
        with torch.no_grad():
            for name, parameter in self._parameters.items():
                if parameter is None:
                    continue
                converted, grad = fn(parameter), parameter.grad
                # A tensor cannot change between having memory and having none.
                if (converted.device.type == "meta") != (parameter.device.type == "meta"):
                    self._parameters[name] = Parameter(converted, parameter.requires_grad)
                else:
                    parameter.data = converted
                if grad is not None:
                    grad.data = fn(grad)
                    self._parameters[name].grad = grad
        for name, buffer in self._buffers.items():
            if buffer is not None:
                self._buffers[name] = torch._without_steps(fn, buffer) if buffer.is_complex() else fn(buffer)
        return self

    def to(self, *args: Any, memory_format: torch.memory_format | None = None, **kwargs: Any) -> Self:
        torch.empty(0, device="cpu").to(*args, **kwargs)  # For its errors.
        device, dtype = _placement(*args, **kwargs)
        if dtype in (float, int, bool):
            dtype = torch.empty(0, dtype=dtype).dtype
        if isinstance(dtype, torch.dtype) and not (dtype.is_floating_point or dtype.is_complex):
            raise TypeError(
                f"nn.Module.to only accepts floating point or complex dtypes, but got desired dtype={dtype}"
            )

        def convert(tensor: Tensor) -> Tensor:
            is_converted = isinstance(dtype, torch.dtype) and (tensor.is_floating_point() or tensor.dtype.is_complex)
            chosen_format = memory_format if tensor.dim() in (4, 5) else None
            try:
                return tensor.to(device, dtype if is_converted else None, memory_format=chosen_format)
            except NotImplementedError as error:
                raise NotImplementedError(
                    f"{error} Please use torch.nn.Module.to_empty() instead of torch.nn.Module.to() when moving module "
                    "from meta to a different device."
                ) from None

        return self._apply(convert)

    def to_empty(self, *, device: Device | None, recurse: bool = True) -> Self:
        return self._apply(lambda tensor: torch.empty_like(tensor, device=device), recurse=recurse)

    def type(self, dst_type: torch.dtype | str) -> Self:
        return self._apply(lambda tensor: tensor.type(dst_type))

    def cuda(self, device: Device | None = None) -> Self:
        return self._apply(lambda tensor: tensor.cuda(device))

    def cpu(self) -> Self:
        return self._apply(lambda tensor: tensor.cpu())

    def float(self) -> Self:
        return self._apply(_floats_as(torch.float32))

    def double(self) -> Self:
        return self._apply(_floats_as(torch.float64))

    def half(self) -> Self:
        return self._apply(_floats_as(torch.float16))

    def bfloat16(self) -> Self:
        return self._apply(_floats_as(torch.bfloat16))

    # Saving and loading.

    def get_extra_state(self) -> Any:
        raise torch.nn._state.never_called("get_extra_state")

    def set_extra_state(self, state: Any) -> None:
        raise torch.nn._state.never_called("set_extra_state")

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        for name, tensor in torch.nn._state.own_tensors(self).items():
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        if type(self).get_extra_state is not Module.get_extra_state:
            destination[prefix + "_extra_state"] = self.get_extra_state()

    def state_dict(self, destination: Any = None, prefix: str = "", keep_vars: bool = False) -> dict[str, Any]:
        return torch.nn._state.save(self, destination, prefix, keep_vars)

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        arguments = (state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs)
        for hook in self._load_state_dict_pre_hooks.values():
            hook(*arguments)
        torch.nn._state.load_own(self, *arguments)

    def load_state_dict(
        self, state_dict: Mapping[str, Tensor], strict: bool = True, assign: bool = False
    ) -> tuple[list[str], list[str]]:
        return torch.nn._state.load(self, state_dict, strict, assign)

    def register_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        return _add_hook(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        hook._from_public_api = True
        return _add_hook(self._state_dict_hooks, hook)

    def _register_state_dict_hook(self, hook: Hook) -> RemovableHandle:
        return _add_hook(self._state_dict_hooks, hook)

    def register_load_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        return self._register_load_state_dict_pre_hook(hook, with_module=True)

    def _register_load_state_dict_pre_hook(self, hook: Hook, with_module: bool = False) -> RemovableHandle:
        bound = torch.nn._state.HookWithModule(hook, self) if with_module else hook
        return _add_hook(self._load_state_dict_pre_hooks, bound)

    def register_load_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        return _add_hook(self._load_state_dict_post_hooks, hook)

    # Printing.

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        settings = self.extra_repr() or ""
        children = [f"({name}): {child!r}" for name, child in self._modules.items()]
        return nested_text(self._get_name(), settings, children)
