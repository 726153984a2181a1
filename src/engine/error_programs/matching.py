"""Finds the recipe for a message. White space counts for nothing, so a line may have been wrapped anywhere."""

from __future__ import annotations as _annotations

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Recipe = Callable[..., str]

# Ends a line whose sizes the message does not give. The engine puts it in the reader's language.
EXAMPLE = "  # example"
SOME = "n = 2" + EXAMPLE
MOST_AXES = 16

_LONGEST_MESSAGE = 50_000
_LETTERS = {"n": "0123456789", "ns": "-0123456789,x"}
_recipes: list[tuple[str, Recipe]] = []


class Paste:
    def __init__(self, message: str, frames: str) -> None:
        self.frames, self.squeezed = frames, ""
        message = message[:_LONGEST_MESSAGE]
        self.word_starts = set()  # Other than of a line that only finishes a number.
        for line in message.splitlines():
            for word in line.split():
                if not line.strip().isdigit():
                    self.word_starts.add(len(self.squeezed))
                self.squeezed += word

    def fillings(self, pattern: str, at: int) -> list[Any] | None:
        """What stands in the pattern's holes, if it fits the message from `at` on."""
        head, *holes = "".join(pattern.split()).split("<")
        if not self.squeezed.startswith(head, at):
            return None
        at += len(head)
        found: list[Any] = []
        for hole in holes:
            kind, _, words = hole.partition(">")
            end = self.squeezed.find(words, at) if kind == "word" else self._end_of_numbers(kind, at, not words)
            text = self.squeezed[at:end]
            if end < 0 or not self.squeezed.startswith(words, end) or (kind == "n" and not _is_number(text)):
                return None
            found.append(text if kind == "word" else int(text) if kind == "n" else numbers_in(text))
            at = end + len(words)
        return found

    def _end_of_numbers(self, kind: str, start: int, ends_message: bool) -> int:
        end = start + self.squeezed.startswith("-", start)
        while end < len(self.squeezed) and self.squeezed[end] in _LETTERS[kind]:
            end += 1
            if ends_message and end in self.word_starts:
                break
        return end

    def matches(self, pattern: str) -> list[list[Any]]:
        head = "".join(pattern.partition("<")[0].split())
        found, at = [], self.squeezed.find(head)
        while at >= 0:
            if (fillings := self.fillings(pattern, at)) is not None:
                found.append(fillings)
            at = self.squeezed.find(head, at + 1)
        return found


def _is_number(text: str) -> bool:
    return text.removeprefix("-").isdigit() and len(text) < 16


def numbers_in(text: str) -> list[int]:
    return [int(part) for part in text.replace("x", ",").split(",") if _is_number(part)]


def recipe(*patterns: str) -> Callable[[Recipe], Recipe]:
    """A recipe gets the paste and then each hole: `<n>` is a number, `<ns>` several, and `<word>` any text."""

    def add(write: Recipe) -> Recipe:
        _recipes.extend([(pattern, write) for pattern in patterns])
        return write

    return add


def fixed(code: str, *patterns: str) -> None:
    """For a message that gives no sizes."""
    recipe(*patterns)(lambda *_: code)


def spelled(sizes: Iterable[object]) -> str:
    return ", ".join([str(size) for size in sizes])


def tensor(sizes: Iterable[object], maker: str = "randn") -> str:
    return f"torch.{maker}({spelled(sizes) or '()'})"


def lines(*statements: str) -> str:
    return "\n".join([statement for statement in statements if statement])


def ways_out(*statements: str) -> str:
    """Each may take the place of the program's last line. The engine offers those that then run."""
    return lines(*["#> " + statement for statement in statements])


def layer_call(layer: str, sizes: Iterable[object], suffix: str = "") -> str:
    return lines(f"layer = nn.{layer}", f"x = {tensor(sizes)}{suffix}", "y = layer(x)")


def _imports_for(code: str) -> str:
    packing = [name for name in ("pack_padded_sequence", "pad_packed_sequence") if name + "(" in code]
    return lines(
        "import torch",
        "import torch.nn.functional as F" if " F." in code else "",
        "from torch import nn" if "nn." in code else "",
        f"from torch.nn.utils.rnn import {spelled(packing)}" if packing else "",
    )


def program_for(message: str, frames: str) -> str:
    paste = Paste(message, frames or message)
    for pattern, write in _recipes:
        for fillings in paste.matches(pattern):
            if code := write(paste, *fillings):
                return f"{_imports_for(code)}\n\n{code}\n"
    return ""
