"""Copies, packing and padding: our kernels natively and in WebAssembly, and PyTorch's.

Each of the three is a process that answers one line with one line. A list is its length, then its entries.
  permute SIZES ORDER, pack SIZES LENGTHS, pad SIZES LENGTHS: prepares that operation, and says its result's size.
  time CALLS: says the seconds per call of the operation, and of a plain copy of as many bytes into a new tensor.
"""

import random
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from paths import HERE, NATIVE, WEB, reference_python
from table import Row, at_most, sooner

WARM_UP_ROUNDS = 3
PERMUTATIONS = [
    ((4096, 4096), (1, 0)),
    ((1000, 1000), (1, 0)),
    ((32, 64, 56, 56), (0, 2, 3, 1)),
    ((32, 512, 12, 64), (0, 2, 1, 3)),
]


class Timer:
    def __init__(self, stack: ExitStack, *command: Union[str, Path]) -> None:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.process = stack.enter_context(process)

    def ask(self, *words: object) -> list[float]:
        assert self.process.stdin and self.process.stdout
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            raise SystemExit(f"{self.process.args!r} ended without an answer")
        return [float(word) for word in answer.split()]


@dataclass(frozen=True)
class Times:
    native: float
    native_copy: float
    wasm: float
    wasm_copy: float
    torch: float
    torch_copy: float


def measure(timers: list[Timer], kind: str, sizes: Sequence[int], entries: Sequence[int], calls: int = 1) -> Times:
    """The median of rounds in which all three take their turn, so that a busy moment slows them alike."""
    counts = {timer.ask(kind, len(sizes), *sizes, len(entries), *entries)[0] for timer in timers}
    if len(counts) != 1:
        raise SystemExit(f"The results of {kind} differ in size: {counts}")
    round_count = 15 if counts.pop() > 10**7 else 41
    rounds = [[time for timer in timers for time in timer.ask("time", calls)] for _ in range(round_count)]
    return Times(*(statistics.median(column) for column in zip(*rounds[WARM_UP_ROUNDS:])))


def shape(sizes: Sequence[int]) -> str:
    return "×".join(map(str, sizes))


def lengths_for(sizes: Sequence[int]) -> list[int]:
    generator = random.Random(0)
    return [generator.randint(1, sizes[1]) for _ in range(sizes[0])]


def in_wasm(what: str, times: Times) -> Row:
    return at_most(2, f"{what}, WebAssembly", times.wasm, "native", times.native)


def large_rows(what: str, times: Times, most_copies: float) -> Iterator[Row]:
    yield at_most(most_copies, what, times.native, "a plain copy", times.native_copy)
    yield at_most(1, what, times.native, f"PyTorch ({times.torch / times.torch_copy:.1f}× its copy)", times.torch)
    yield in_wasm(what, times)


def rows() -> Iterator[Row]:
    with ExitStack() as stack:
        timers = [
            Timer(stack, NATIVE / "tests/bench/bench_kernels"),
            Timer(stack, "node", WEB / "tests/bench/bench_kernels.js"),
            Timer(stack, reference_python(), HERE / "torch_kernels.py"),
        ]
        for sizes, order in PERMUTATIONS:
            what = f"Transpose {shape(sizes)}" if len(sizes) == 2 else f"Permute {shape(sizes)} by {order}"
            yield from large_rows(what, measure(timers, "permute", sizes, order), 2)
        large, small = (256, 512, 256), (64, 128, 1)
        for kind in ["pack", "pad"]:
            what = f"{kind.title()} {shape(large)}"
            yield from large_rows(what, measure(timers, kind, large, lengths_for(large)), 1.3)
        for kind in ["pack", "pad"]:
            what = f"{kind.title()} {shape(small)}"
            times = measure(timers, kind, small, lengths_for(small), calls=50)
            yield sooner(10, what, times.native, "PyTorch", times.torch)
            yield in_wasm(what, times)
