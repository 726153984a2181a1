"""The page in headless Chromium. page.mjs does the measuring."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from typing import Any

import programs
from native_rows import try_program
from paths import HERE, ROOT, WEB
from table import Row, at_most, duration, size, sooner


def node(*arguments: object) -> str:
    environment = {**os.environ, "STRIDESCOPE_SITE": str(WEB / "site")}
    return subprocess.check_output(["node", *map(str, arguments)], env=environment, text=True)


def in_page(task: str, argument: object = None) -> Any:
    return json.loads(node(HERE / "page.mjs", task, json.dumps(argument)))


def load_rows() -> Iterator[Row]:
    ours, pyodide, first_run = in_page("loads", os.environ["STRIDESCOPE_PYODIDE"])
    beside, share = f"Pyodide: {size(pyodide['bytes'])}", f"{ours['bytes'] / pyodide['bytes']:.2f}"
    holds = ours["bytes"] <= 800_000
    yield Row("Bytes to the first picture, gzipped", size(ours["bytes"]), beside, share, "at most 800 KB", holds)
    yield sooner(8, "Cold load to the first picture", ours["seconds"], "Pyodide printing `1+1`", pyodide["seconds"])
    both = f"{size(first_run['bytes'])}, {duration(first_run['seconds'])}"
    yield Row("Cold load until the page has run `print(1+1)`", both, "", "", "", holds=True)


def frame_rows() -> Iterator[Row]:
    for op, (small, large) in zip(programs.FRAMES, in_page("frames", list(programs.FRAMES.values()))):
        yield at_most(2, f"A frame of {op}, 10⁷ elements", large, "10⁴", small)


def seek_rows() -> Iterator[Row]:
    early, late, paused_frames = in_page("seeks", {"source": programs.transposes(5000), "steps": [5, 5000]})
    yield at_most(2, "Seeking to step 5,000", late, "step 5", early)
    yield Row("Frames that a paused page draws in 3 s", str(paused_frames), "", "", "none", paused_frames == 0)


def budget_rows() -> Iterator[Row]:
    """Fuel is the same on every platform, so the native program can tell whether the small budget is enough."""
    for (what, source), seconds in zip(programs.TYPED.items(), in_page("runs", list(programs.TYPED.values()))):
        native = try_program(source, "typing")
        beside = f"native: {duration(native.seconds)}" if native else ""
        ratio = f"{seconds / native.seconds:.2f}" if native else ""
        yield Row(f"{what}, in the page", duration(seconds), beside, ratio, "the normal budget", native is not None)


def listing_rows() -> Iterator[Row]:
    """The program's memory, which never shrinks, and what the page's heap gains."""
    report = node("--test", "--test-reporter=tap", "--test-name-pattern=2 GB", ROOT / "tests/browser/files.test.mjs")
    found = re.search(r"megabytes: ([\d.]+)", report)
    if not found:
        raise SystemExit(f"The page did not list the checkpoint:\n{report}")
    used = float(found[1]) * 1e6
    yield Row("Memory of listing a 2 GB checkpoint in the page", size(used), "", "", "under 50 MB", used < 50e6)
