#!/usr/bin/env python3
"""Compare Stridescope with real PyTorch on random programs. Needs a Python that has the pinned PyTorch.

Each module of generators/ has a `generate(program)`. A program's name, such as views:17, is its seed.
"""

import argparse
import difflib
import importlib
import shlex
import subprocess
import sys
import warnings
from pathlib import Path

from program import PRELUDE, Program

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "conformance"))
same_text = importlib.import_module("check").same_text

GENERATORS = sorted(path.stem for path in (HERE / "generators").glob("*.py"))
BATCH_SIZE = 100
MARK = "=== "


def generated(generator, seeds):
    module = importlib.import_module(f"generators.{generator}")
    programs = [Program(f"{generator}:{seed}") for seed in seeds]
    for program in programs:
        module.generate(program)
    return programs


def joined_source(programs):
    return PRELUDE + "".join(f"print('{MARK}{program.name}')\n{program.source}" for program in programs)


def outputs_of(command, programs):
    """What each program prints. They share a process, which is started again after one that ends it."""
    outputs = []
    while len(outputs) < len(programs):
        source = joined_source(programs[len(outputs) :])
        done = subprocess.run([*command, "-"], input=source, capture_output=True, encoding="utf-8", timeout=300)
        printed = [part.partition("\n")[2] for part in done.stdout.split(MARK)[1:]]
        if not printed and len(programs) > 1:  # A crash loses the output, so look for the program that caused it.
            return outputs + [outputs_of(command, [program])[0] for program in programs[len(outputs) :]]
        outputs += printed or [""]
        if done.returncode != 0:
            outputs[-1] += f"exit status {done.returncode}: {done.stderr.strip()[-300:]}\n"
    return outputs


def is_declined(program, output):
    """Whether it stopped as unsupported, with nothing wrong printed before."""
    before, stopped, reason = output.partition("exit status 3:")
    expected_before = "".join(program.expected.splitlines(True)[: before.count("\n")])
    return bool(stopped) and "Unsupported:" in reason and same_text(expected_before, before[: before.rfind("\n") + 1])


def report(program, output):
    lines = difflib.unified_diff(program.expected.splitlines(), output.splitlines(), n=0, lineterm="")
    print(f"FAIL {program.name}\n{program.source}" + "\n".join(list(lines)[2:14]) + "\n")


def compare(arguments):
    passed = failed = declined = 0
    for generator in arguments.generators:
        seeds = range(arguments.first, arguments.first + arguments.count)
        for start in range(0, len(seeds), BATCH_SIZE):
            programs = generated(generator, seeds[start : start + BATCH_SIZE])
            for program, output in zip(programs, outputs_of(shlex.split(arguments.command), programs), strict=True):
                if same_text(program.expected, output):
                    passed += 1
                elif is_declined(program, output):
                    declined += 1
                else:
                    failed += 1
                    if failed <= arguments.show:
                        report(program, output)
    print(f"{passed} passed, {failed} failed, {declined} stopped as unsupported")
    return 1 if failed else 0


def record(arguments):
    """Write sample/ in the form of the conformance cases, so that it is checked without PyTorch.

    Programs that stop as unsupported are left out, since they would end the batch.
    """
    for generator in arguments.generators:
        programs = generated(generator, range(arguments.first, arguments.first + arguments.count))
        outputs = outputs_of(shlex.split(arguments.command), programs)
        programs = [p for p, output in zip(programs, outputs, strict=True) if not is_declined(p, output)]
        case = HERE / "sample" / f"{generator}.py"
        case.write_text(joined_source(programs), "utf-8")
        case.with_suffix(".out").write_text("".join(f"{MARK}{p.name}\n{p.expected}" for p in programs), "utf-8")
    return 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", required=True, help="such as 'build/native/stridescope run'")
    parser.add_argument("--record", action="store_true", help="write the programs and PyTorch's output to sample/")
    parser.add_argument("--generators", nargs="+", choices=GENERATORS, default=GENERATORS)
    parser.add_argument("--count", type=int, default=100, help="programs per generator")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--show", type=int, default=10, help="how many failures to print")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    return record(arguments) if arguments.record else compare(arguments)


if __name__ == "__main__":
    sys.exit(main())
