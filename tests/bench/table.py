"""A row of the bench's table, and how it is written in Markdown."""

from collections.abc import Callable
from dataclasses import dataclass

HEADING = "| What | Ours | Beside | Ratio | Target | Holds |\n|---|---:|---|---:|---|---|"


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    beside: str
    ratio: str
    target: str
    holds: bool

    def __str__(self) -> str:
        verdict = ("yes" if self.holds else "**no**") if self.target else ""
        return f"| {self.what} | {self.ours} | {self.beside} | {self.ratio} | {self.target} | {verdict} |"


def figure(value: float) -> str:
    """Three digits, or the whole number if it has more."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{figure(seconds)} s"
    return f"{figure(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{figure(seconds * 1e6)} µs"


def size(count: float) -> str:
    return f"{figure(count / 1e6)} MB" if count >= 1e6 else f"{figure(count / 1e3)} KB"


def at_most(
    times: float, what: str, ours: float, beside: str, theirs: float, text: Callable[[float], str] = duration
) -> Row:
    ratio = ours / theirs
    return Row(what, text(ours), f"{beside}: {text(theirs)}", f"{ratio:.2f}", f"at most {times:g}×", ratio <= times)


def sooner(times: float, what: str, ours: float, beside: str, theirs: float) -> Row:
    ratio = theirs / ours
    target = f"{times:g}× sooner"
    return Row(what, duration(ours), f"{beside}: {duration(theirs)}", figure(ratio), target, ratio >= times)
