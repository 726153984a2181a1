"""Whole programs, run natively."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Optional, Union

import programs
from paths import CLI, NATIVE, ROOT, reference_python
from sparse_checkpoint import write_checkpoint
from table import Row, at_most, size, sooner


class Cost(NamedTuple):
    seconds: float
    bytes: float


def try_program(source: str, *arguments: str) -> Optional[Cost]:
    """Nothing if the program stops early, which it explains on stderr."""
    command = [str(NATIVE / "tests/bench/bench_player"), *arguments]
    result = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=False)
    return Cost(*map(float, result.stdout.split())) if result.returncode == 0 else None


def cost_of(source: str) -> Cost:
    cost = try_program(source)
    if cost is None:
        raise SystemExit(f"This program did not finish:\n{source[:400]}")
    return cost


def wall_seconds(folder: str, *command: Union[str, Path]) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if b"RuntimeError: " not in done.stderr:  # One lesson is about an error, and ends in it.
        done.check_returncode()
    return time.perf_counter() - start


def start_rows() -> Iterator[Row]:
    lessons = [path for path in sorted(ROOT.glob("assets/lessons/*.py")) if "tensorflow" not in path.read_text()]
    with tempfile.TemporaryDirectory() as folder:

        def ours(lesson: Path) -> float:
            return statistics.median(wall_seconds(folder, CLI, "run", lesson) for _ in range(9))

        for what, lesson in [("the first lesson", lessons[0]), ("the slowest lesson", max(lessons, key=ours))]:
            rounds = [(ours(lesson), wall_seconds(folder, reference_python(), lesson)) for _ in range(5)]
            own, theirs = map(statistics.median, zip(*rounds))
            yield sooner(100, f"`stridescope run` on {what}, {lesson.name}", own, "Python with PyTorch", theirs)


def peak_bytes(*arguments: Union[str, Path]) -> tuple[int, str]:
    """With the output. It is an upper bound: a new process starts out counted at the size of this one."""
    with subprocess.Popen([CLI, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"stridescope {arguments[0]} failed")
    return usage.ru_maxrss * 1024, output


def memory_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        views, checkpoint = Path(folder, "views.py"), Path(folder, "checkpoint.pt")
        views.write_text(programs.VIEWS)
        peak, trace = peak_bytes("trace", views)
        if len(re.findall('"op":', trace)) <= 100:
            raise SystemExit("The views were not all traced")
        yield at_most(1.2, "Peak memory of 100 traced views", peak, "the tensor", programs.VIEWED_BYTES, size)

        count = write_checkpoint(checkpoint, gigabytes=2)
        peak, listing = peak_bytes("inspect", checkpoint)
        if f"{count} tensors" not in listing:
            raise SystemExit(f"The checkpoint was listed wrongly: {listing[:200]}")
        yield Row("Peak memory of listing a 2 GB checkpoint", size(peak), "", "", "under 50 MB", peak < 50e6)


def scaling_rows() -> Iterator[Row]:
    # Ten times the job may leave a cache, or cross a doubling of a table, so the target leaves half as much again.
    most_growth = 15
    for what, usual, program in programs.SCALED:
        rounds = [(*cost_of(program(usual)), *cost_of(program(10 * usual))) for _ in range(5)]
        small_time, small_bytes, large_time, large_bytes = map(statistics.median, zip(*rounds))
        yield at_most(most_growth, f"Time, {10 * usual:,} {what}", large_time, f"{usual:,}", small_time)
        yield at_most(most_growth, f"Memory, {10 * usual:,} {what}", large_bytes, f"{usual:,}", small_bytes, size)
