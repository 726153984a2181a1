"""torch.utils.hooks, and a module's call when it has hooks."""

from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from typing import Any, Self

    from torch.nn import Module

    from bindings.hints import Hook


class RemovableHandle:
    next_id = 0

    def __init__(self, hooks_dict: dict[int, Any], *, extra_dict: Any = None) -> None:
        self._tables = [hooks_dict, *([extra_dict] if isinstance(extra_dict, dict) else extra_dict or ())]
        self.id = RemovableHandle.next_id
        RemovableHandle.next_id += 1

    def remove(self) -> None:
        for table in self._tables:
            table.pop(self.id, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.remove()


def _changed_inputs(module: Module, key: int, hook: Hook, args: Any, kwargs: Any) -> tuple[Any, Any]:
    if key not in module._forward_pre_hooks_with_kwargs:
        given = hook(module, args)
        return args if given is None else given if isinstance(given, tuple) else (given,), kwargs
    given = hook(module, args, kwargs)
    if given is not None and not (isinstance(given, tuple) and len(given) == 2):
        raise RuntimeError(f"forward pre-hook must return None or a tuple of (new_args, new_kwargs), but got {given}.")
    return given or (args, kwargs)


def _call_between_hooks(module: Module, forward: Hook, args: Any, kwargs: Any) -> Any:
    output = watcher = None
    called = set()

    def after(key: int, hook: Hook) -> Any:
        called.add(key)
        inputs = (args, kwargs) if key in module._forward_hooks_with_kwargs else (args,)
        given = hook(module, *inputs, output)
        return output if given is None else given

    try:
        for key, hook in list(module._forward_pre_hooks.items()):
            args, kwargs = _changed_inputs(module, key, hook, args, kwargs)
        if module._backward_hooks and module._is_full_backward_hook:
            from torch.nn._backward_hooks import BackwardHook

            watcher = BackwardHook(module)
            args = watcher.watch_inputs(args)
        output = forward(*args, **kwargs)
        for key, hook in list(module._forward_hooks.items()):
            output = after(key, hook)
    except Exception:
        for key, hook in module._forward_hooks.items():
            if key in module._forward_hooks_always_called and key not in called:
                try:
                    output = after(key, hook)
                except Exception:  # The first error is the one to report.
                    continue
        raise
    if module._backward_hooks and watcher is None:
        from torch.nn._backward_hooks import watch_last_op

        watch_last_op(module, output)
    return output if watcher is None else watcher.watch_output(output)
