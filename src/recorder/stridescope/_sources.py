"""The user's files, end to end as one text, and the place of each call in it."""

from __future__ import annotations

import ast
import itertools
import linecache
import os
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import NamedTuple

from ._log import Span

LONGEST_NAME = 32
MOST_SOURCE_BYTES = 2_000_000

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
_BODIES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.GeneratorExp)
_UNSEEN_MAKER = re.compile(rb"(?:\w+\.)*(\w*Tensor|from_numpy|(?<=torch\.)range)\(")
COMPREHENSION_NAMES = ("<listcomp>", "<setcomp>", "<dictcomp>")


@dataclass(eq=False)
class Loop:
    line: int
    variables: tuple[str, ...]


@dataclass
class Making:
    """A call such as `x = torch.LongTensor(...)`, which no mode sees. Before Python 3.12 only the code tells of it."""

    op: str
    span: Span
    has_data: bool  # Given only sizes, it leaves its memory as it was.


class Part(NamedTuple):
    """Where a file begins in the whole text."""

    path: str
    first_line: int
    first_byte: int


@dataclass
class Site:
    span: Span = Span()
    focus: Span = Span()  # Without the name before `.view(...)` or `[...]`.
    label: str = ""  # Its code, if that is short enough to name a result.
    receiver: str = ""  # The code before `.view(...)` or `[...]`.
    words: tuple[str, ...] = ()
    arguments: tuple[tuple[str, int], ...] = ()  # The variable that each starts with, and where it ends if it is more.
    target: ast.expr | None = None  # What its result is assigned to.
    loops: tuple[Loop, ...] = ()  # Outermost first.
    head: Loop | None = None  # The loop whose next item it fetches, as from a DataLoader.
    is_augmented: bool = False
    makings: Mapping[str, Making] = field(default_factory=dict)  # Of the statements just before, by their variables.
    made_operands: tuple[Making, ...] = ()  # As in `torch.LongTensor(lengths) - 1`.


NOWHERE = Site()


def _short(code: str) -> str:
    return code if len(code) <= LONGEST_NAME and "\n" not in code else ""


def _words_in(code: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"\w+", code)))


def _operands_of(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child.value if isinstance(child, (ast.Attribute, ast.keyword)) else child


def _arguments_of(node: ast.AST) -> Iterator[ast.expr]:
    for operand in _operands_of(node):
        if isinstance(operand, (ast.List, ast.Tuple, ast.Starred)):
            yield from _arguments_of(operand)
        elif isinstance(operand, ast.expr):
            yield operand


def _is_recording(block: ast.With) -> bool:
    return any("record" in ast.unparse(item.context_expr) for item in block.items)


class _File:
    def __init__(self, text: str, first_line: int, first_byte: int) -> None:
        self.data = text.encode("utf-8", "replace")
        self.first_line, self.first_byte = first_line, first_byte
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.data.split(b"\n"))]
        self.parents: dict[ast.AST, ast.AST] = {}
        self.by_end: dict[tuple[int | None, int | None], list[ast.expr | ast.stmt]] = {}
        self.by_line: dict[int, ast.stmt] = {}
        self._makes_unseen = sys.version_info < (3, 12) and _UNSEEN_MAKER.search(self.data) is not None
        self.loops: dict[ast.AST, Loop] = {}
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError):  # The file has changed since it was run.
            return
        for parent in ast.walk(tree):
            for node in ast.iter_child_nodes(parent):
                self.parents[node] = parent
                if isinstance(node, (ast.expr, ast.stmt)):
                    self.by_end.setdefault((node.end_lineno, node.end_col_offset), []).append(node)
                if isinstance(node, ast.stmt):
                    self.by_line.update(dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), node))

    def site_at(self, frame: FrameType, instruction: int, line: int) -> Site:
        node = self._node_at(frame.f_code, instruction)
        if node is None or hasattr(node, "body") and isinstance(node, ast.stmt):
            return self._whole_line(line, frame.f_code)
        # `x[i] = y` is one call.
        while isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(
            self.parents[node], (ast.expr, ast.stmt)
        ):
            outer = self.parents[node]
            assert isinstance(outer, (ast.expr, ast.stmt))
            if hasattr(outer, "body"):
                break
            node = outer
        begin, end = self._extent(node)
        focus = self._focus(node)
        before = self._code(begin, focus)
        start = begin if re.fullmatch(r"[\w.]*", before) else focus
        label = _short(self._code(begin, end)) or _short(self._code(focus, end))
        if isinstance(node, ast.stmt):
            label = _short(self._code(*self._extent(node.target))) if isinstance(node, ast.AugAssign) else ""
        return Site(
            self._span(start, end),
            self._span(focus, end),
            "" if label.startswith(("[", "(")) and label != self._code(begin, end) else label,
            _short(before.removesuffix(".")),
            _words_in(self._code(begin, end)),
            tuple(map(self._argument, _arguments_of(node))),
            self._target(node),
            tuple(self._loops_around(node, frame.f_code))[::-1],
            self._loop_over(node),
            isinstance(node, ast.AugAssign),
            self._makings_before(node),
            tuple(filter(None, map(self._making, _operands_of(node)))),
        )

    def _node_at(self, code: CodeType, instruction: int) -> ast.expr | ast.stmt | None:
        if sys.version_info < (3, 11):
            return None
        line, last_line, column, last_column = next(itertools.islice(code.co_positions(), instruction // 2, None))
        nodes = self.by_end.get((last_line, last_column), [])
        exact = [node for node in nodes if (node.lineno, node.col_offset) == (line, column)]
        # In a chain over several lines, Python starts a method's call at its name.
        around = [node for node in nodes if (node.lineno, node.col_offset) <= (line or 0, column or 0)]
        return next(reversed(exact or around), None)

    # For Pythons that tell no columns, and for the head of a `for` or a `with`.
    def _whole_line(self, line: int, code: CodeType) -> Site:
        if not 0 < line < len(self.starts):
            return NOWHERE
        text = self.data[self.starts[line - 1] : self.starts[line] - 1]
        begin = self.starts[line - 1] + len(text) - len(text.lstrip())
        statement = self.by_line.get(line)
        span = self._span(begin, begin + len(text.strip()))
        return Site(
            span,
            span,
            words=_words_in(text.decode()),
            arguments=tuple((word, 0) for word in _words_in(text.decode())),
            loops=tuple(self._loops_around(statement, code))[::-1] if statement else (),
            head=self._loop_over(statement.iter) if isinstance(statement, ast.For) else None,
            is_augmented=isinstance(statement, ast.AugAssign),
        )

    def _extent(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        last_line = node.end_lineno or node.lineno
        return self.starts[node.lineno - 1] + node.col_offset, self.starts[last_line - 1] + (node.end_col_offset or 0)

    # Where `view(-1)` starts in `x.t().view(-1)`.
    def _focus(self, node: ast.expr | ast.stmt) -> int:
        named = node.func if isinstance(node, ast.Call) else node
        if isinstance(named, ast.Attribute):
            return self._extent(named)[1] - len(named.attr.encode())
        if isinstance(node, ast.Call) and not isinstance(named, ast.Name):
            return self.data.index(b"(", self._extent(named)[1])
        if isinstance(node, ast.Subscript):
            return self.data.index(b"[", self._extent(node.value)[1])
        return self._extent(node)[0]

    def _code(self, begin: int, end: int) -> str:
        return self.data[begin:end].decode("utf-8", "replace")

    def _span(self, begin: int, end: int) -> Span:
        return Span(self.first_line + self.data.count(b"\n", 0, begin), self.first_byte + begin, self.first_byte + end)

    def _argument(self, node: ast.expr) -> tuple[str, int]:
        root = node
        while isinstance(root, (ast.Attribute, ast.Subscript)):
            root = root.value
        return getattr(root, "id", ""), 0 if isinstance(node, ast.Name) else self.first_byte + self._extent(node)[1]

    def _target(self, node: ast.AST) -> ast.expr | None:
        parent = self.parents.get(node)
        if isinstance(parent, ast.Assign) and parent.value is node:
            return parent.targets[0]
        return parent.target if isinstance(parent, (ast.AnnAssign, ast.NamedExpr)) and parent.value is node else None

    def _making(self, node: ast.AST) -> Making | None:
        if not self._makes_unseen or not isinstance(node, ast.Call):
            return None
        called = _UNSEEN_MAKER.fullmatch(self.data[slice(*self._extent(node.func))] + b"(")
        has_data = len(node.args) == 1 and not isinstance(node.args[0], ast.Constant)
        return called and Making(called[1].decode(), self._span(*self._extent(node)), has_data or called[1] == b"range")

    def _makings_before(self, node: ast.AST) -> dict[str, Making]:
        makings: dict[str, Making] = {}
        while self._makes_unseen and (parent := self.parents.get(node)) is not None:
            body = next((part for _, part in ast.iter_fields(parent) if isinstance(part, list) and node in part), [])
            for statement in reversed(body[: body.index(node)] if isinstance(node, ast.stmt) and body else []):
                if isinstance(statement, ast.Assign) and (making := self._making(statement.value)):
                    makings.setdefault(ast.unparse(statement.targets[0]), making)
            if isinstance(parent, _BODIES) or (isinstance(parent, ast.With) and _is_recording(parent)):
                break
            node = parent
        return makings

    # From the inside. What a loop runs over is worked out before its first pass, and so outside it.
    def _loops_around(self, node: ast.AST, code: CodeType) -> Iterator[Loop]:
        inner = node
        while (parent := self.parents.get(node)) is not None and not isinstance(parent, _BODIES):
            if isinstance(parent, (ast.For, ast.While)) and node in parent.body:
                yield self._loop(parent, [parent.target] if isinstance(parent, ast.For) else [])
            elif isinstance(parent, _COMPREHENSIONS) and inner is not parent.generators[0].iter:
                yield self._loop(parent, [part.target for part in parent.generators])
                if code.co_name in COMPREHENSION_NAMES:  # Before Python 3.12 it has a frame of its own.
                    return
            inner, node = node, parent

    def _loop_over(self, items: ast.AST) -> Loop | None:
        parent = self.parents.get(items)
        if isinstance(parent, ast.For) and parent.iter is items:
            return self._loop(parent, [parent.target])
        whole = self.parents.get(parent) if isinstance(parent, ast.comprehension) and parent.iter is items else None
        return (
            self._loop(whole, [part.target for part in whole.generators])
            if isinstance(whole, _COMPREHENSIONS)
            else None
        )

    def _loop(self, node: ast.stmt | ast.expr, targets: list[ast.expr]) -> Loop:
        names = [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
        return self.loops.setdefault(node, Loop(self.first_line + node.lineno - 1, tuple(names)))


class Sources:
    """A file is taken in when a recorded call is first found in it."""

    def __init__(self) -> None:
        self.text = ""
        self.parts: list[Part] = []
        self._files: dict[str, _File | None] = {}
        self._sites: dict[tuple[int, int], tuple[CodeType, Site]] = {}

    def site_of(self, frame: FrameType, instruction: int, line: int | None) -> Site:
        code = frame.f_code
        known = self._sites.get((id(code), instruction))
        if known is None:
            file = self.include(code.co_filename, frame)
            site = file.site_at(frame, instruction, line or 0) if file else NOWHERE
            known = self._sites[id(code), instruction] = (code, site)
        return known[1]

    def include(self, path: str, frame: FrameType | None = None) -> _File | None:
        if path not in self._files:
            self._files[path] = self._added(path, _text_of(path, frame))
        return self._files[path]

    def _added(self, path: str, text: str) -> _File | None:
        name = os.path.basename(path) if os.path.isfile(path) else "another cell"
        before = f"{self.text}\n\n# ---- {name} ----\n" if self.text else ""
        if not text or len((before + text).encode("utf-8", "replace")) > MOST_SOURCE_BYTES:
            return None
        self.text = before + text
        self.parts.append(part := Part(path, before.count("\n") + 1, len(before.encode("utf-8", "replace"))))
        return _File(text, part.first_line, part.first_byte)

    def moved_here(self, span: Span, their_parts: list[Part]) -> Span | None:
        """For a place in the text of another process, which may have met the files in another order."""
        theirs = next((part for part in reversed(their_parts) if part.first_line <= span.line), None)
        ours = theirs and self.include(theirs.path)
        if theirs is None or ours is None:
            return None
        shift = ours.first_byte - theirs.first_byte
        return Span(span.line + ours.first_line - theirs.first_line, span.begin + shift, span.end + shift)


def _text_of(path: str, frame: FrameType | None) -> str:
    lines = linecache.getlines(path, frame.f_globals if frame else None)
    if not lines and frame and hasattr(linecache, "_getlines_from_code"):  # Typed at Python's prompt.
        lines = linecache._getlines_from_code(frame.f_code)
    return "".join(lines)
