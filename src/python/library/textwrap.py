"""Of textwrap, the two functions about margins."""

from __future__ import annotations as _annotations


def indent(text: str, prefix: str) -> str:
    return "".join([prefix + line if line.strip() else line for line in text.splitlines(True)])


def dedent(text: str) -> str:
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line] or [""]
    least, most = min(margins), max(margins)
    shared = next((at for at in range(len(least)) if least[at] != most[at]), len(least))
    return "\n".join([line[shared:] for line in lines])
