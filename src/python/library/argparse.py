"""A program has no command line here, so its options have their defaults, or what `parse_args([...])` is given."""

from __future__ import annotations as _annotations

import sys as _sys

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NoReturn, Self

    from bindings.hints import __unsupported__

SUPPRESS, OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, REMAINDER = "==SUPPRESS==", "?", "*", "+", "..."
_FLAGS = ("store_true", "store_false", "store_const", "count")


class ArgumentTypeError(Exception):
    pass


class BooleanOptionalAction:
    pass


class HelpFormatter:
    pass


ArgumentDefaultsHelpFormatter = RawDescriptionHelpFormatter = RawTextHelpFormatter = HelpFormatter


class Namespace:
    def __init__(self, **kwargs: Any) -> None:
        vars(self).update(kwargs)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def __repr__(self) -> str:
        return f"Namespace({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def _is_option(word: str) -> bool:
    return word.startswith("-") and len(word) > 1 and " " not in word and not word[1:].replace(".", "", 1).isdigit()


class _Argument:
    action, const, type, choices = "store", None, None, None
    nargs: Any = None

    def __init__(self, names: Sequence[str], settings: dict[str, Any]) -> None:
        self.option_strings = [name for name in names if name.startswith("-")]
        named = next((name for name in names if name.startswith("--")), names[0])
        self.dest = named.lstrip("-").replace("-", "_") if self.option_strings else named
        self.default: Any = {"store_true": False, "store_false": True}.get(settings.get("action", ""))
        self.required = not self.option_strings and settings.get("nargs") not in ("?", "*", REMAINDER)
        vars(self).update(settings)
        if self.action is BooleanOptionalAction:
            self.option_strings += ["--no-" + name[2:] for name in names if name.startswith("--")]
        elif self.action not in ("store", "append", "version", "help", *_FLAGS):
            __unsupported__("the argparse action {}", self.action)

    def word_count(self, available: int) -> int:
        if self.action not in ("store", "append"):
            return 0
        counts = {None: 1, "?": min(available, 1), "*": available, "+": max(available, 1), REMAINDER: available}
        return counts.get(self.nargs, self.nargs)


class _Subcommands(_Argument):
    """A positional argument that names the parser of all the words after it."""

    def __init__(self, dest: str, required: bool) -> None:
        super().__init__([dest], {"required": required, "default": SUPPRESS if dest is SUPPRESS else None})
        self.parsers: dict[str, ArgumentParser] = {}

    def add_parser(self, name: str, *, aliases: Sequence[str] = (), **settings: Any) -> ArgumentParser:
        self.parsers.update(dict.fromkeys([name, *aliases], ArgumentParser(**settings)))
        return self.parsers[name]

    def take(self, owner: ArgumentParser, words: list[str], namespace: Namespace) -> list[str]:
        """Gives the words that are left over."""
        if words[0] not in self.parsers:
            owner.error(f"argument {self.dest}: invalid choice: {words[0]!r}")
        if self.dest is not SUPPRESS:
            setattr(namespace, self.dest, words[0])
        found, extras = self.parsers[words[0]].parse_known_args(words[1:])
        vars(namespace).update(vars(found))
        return extras


class ArgumentParser:
    __real_names__ = "exit format_help format_usage parse_intermixed_args print_help print_usage"

    def __init__(self, prog: str | None = None, *texts: str, parents: Sequence[Self] = (), **settings: Any) -> None:
        if settings.get("argument_default") is not None or settings.get("prefix_chars", "-") != "-":
            __unsupported__("this setting of an ArgumentParser")
        self.prog, self.description = prog or _sys.argv[0], settings.get("description")
        self._actions: list[_Argument] = [action for parent in parents for action in parent._actions]
        self._defaults: dict[str, Any] = {name: value for parent in parents for name, value in parent._defaults.items()}

    def add_argument(self, *names: str, **settings: Any) -> _Argument:
        added = _Argument(names, settings)
        if any(name in action.option_strings for action in self._actions for name in names):
            __unsupported__("adding the option {} twice", names[0])
        if "default" not in settings:
            added.default = self._defaults.get(added.dest, added.default)
        self._actions.append(added)
        return added

    def add_subparsers(self, *, dest: str = SUPPRESS, required: bool = False, **texts: Any) -> _Subcommands:
        self._actions.append(added := _Subcommands(dest, required))
        return added

    def add_argument_group(self, *texts: str, **settings: Any) -> Self:
        return self

    def add_mutually_exclusive_group(self, required: bool = False) -> Self:
        return __unsupported__("a required group of options") if required else self

    def set_defaults(self, **defaults: Any) -> None:
        self._defaults.update(defaults)
        for action in self._actions:
            action.default = defaults.get(action.dest, action.default)

    def get_default(self, dest: str) -> Any:
        found = [action.default for action in self._actions if action.dest == dest and action.default is not None]
        return found[0] if found else self._defaults.get(dest)

    def error(self, message: str) -> NoReturn:
        _sys.stderr.write(f"{self.prog}: error: {message}\n")
        raise SystemExit(2)

    def _converted(self, action: _Argument, word: str) -> Any:
        try:
            return word if action.type is None else action.type(word)
        except (ArgumentTypeError, TypeError, ValueError):
            self.error(f"argument {action.dest}: invalid value: {word!r}")

    def _take(self, action: _Argument, name: str, words: list[str], namespace: Namespace) -> None:
        values = [self._converted(action, word) for word in words]
        if action.choices is not None and any(value not in action.choices for value in values):
            self.error(f"argument {name}: invalid choice: {' '.join(words)}")
        value: Any = values if action.nargs not in (None, "?") else values[0] if values else action.const
        before = getattr(namespace, action.dest, None)
        if action.action is BooleanOptionalAction:
            value = not name.startswith("--no-")
        elif action.action in ("store_true", "store_false"):
            value = action.action == "store_true"
        elif action.action in ("append", "count"):
            value = [*(before or ()), value] if action.action == "append" else (before or 0) + 1
        setattr(namespace, action.dest, value)

    def _option_named(self, name: str) -> tuple[_Argument | None, str]:
        options = {option: action for action in self._actions for option in action.option_strings}
        fitting = [name] if name in options else [option for option in options if option.startswith(name)]
        is_glued = not fitting and name[:2] in options
        if len(fitting) > 1 or is_glued or name in ("--", "--help", "--version") or (name == "-h" and not fitting):
            __unsupported__("the command-line word {}", name)
        return (options[fitting[0]], fitting[0]) if fitting else (None, name)

    def parse_known_args(
        self, args: Sequence[str] | None = None, namespace: Namespace | None = None
    ) -> tuple[Namespace, list[str]]:
        words, namespace = list(_sys.argv[1:] if args is None else args), namespace or Namespace()
        defaults = [
            (action.dest, action.default) for action in self._actions if action.action not in ("version", "help")
        ]
        for dest, default in [*defaults, *self._defaults.items()]:
            if not hasattr(namespace, dest) and default is not SUPPRESS:
                setattr(namespace, dest, default)
        waiting, extras = [action for action in self._actions if not action.option_strings], []
        taken: list[_Argument] = []
        while words:
            name, equals, attached = words[0].partition("=")
            if _is_option(name):
                action, name = self._option_named(name)
                words[: action is not None] = [attached] if equals and action else []
            else:
                action = waiting.pop(0) if waiting else None
                if action and (action.nargs == REMAINDER or (waiting and action.nargs in ("?", "*", "+"))):
                    __unsupported__("this mixture of positional arguments")
            if isinstance(action, _Subcommands):
                extras += action.take(self, words, namespace)
                taken.append(action)
                break
            if action is None:
                extras.append(words.pop(0))
                continue
            available = next((at for at, word in enumerate(words) if _is_option(word)), len(words))
            available = 1 if equals and action.option_strings else available
            if (count := action.word_count(available)) > available:
                self.error(f"argument {name}: expected {count} argument(s)")
            self._take(action, name, words[:count], namespace)
            taken.append(action)
            del words[:count]
        self._finish([action for action in self._actions if action not in taken], namespace)
        return namespace, extras

    def _finish(self, absent: list[_Argument], namespace: Namespace) -> None:
        if needed := [(action.option_strings or [action.dest])[0] for action in absent if action.required]:
            __unsupported__("a command line (give {} in a list, as in parse_args(['--size', '4']))", ", ".join(needed))
        for action in absent:
            if getattr(namespace, action.dest, SUPPRESS) is not action.default or action.default is SUPPRESS:
                continue
            if isinstance(action.default, str):
                setattr(namespace, action.dest, self._converted(action, action.default))
            elif action.default is None and not action.option_strings and action.nargs in ("*", REMAINDER):
                setattr(namespace, action.dest, [])

    def parse_args(self, args: Sequence[str] | None = None, namespace: Namespace | None = None) -> Namespace:
        namespace, extras = self.parse_known_args(args, namespace)
        return self.error("unrecognized arguments: " + " ".join(extras)) if extras else namespace
