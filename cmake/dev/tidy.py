"""Runs clang-tidy on the build's unity batches, and remembers by content which ones passed.

Run it from the project's root. A result depends on no absolute path, so every checkout shares the cache.
"""

from __future__ import annotations

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path.cwd()
CONFIG = ROOT / ".clang-tidy"


@dataclass(frozen=True)
class Unit:
    """One run of clang-tidy."""

    file: Path
    sources: tuple[Path, ...]  # What a batch includes; otherwise the file itself.
    compiler: str
    flags: tuple[str, ...]

    def alone(self, file: Path) -> Unit:
        return replace(self, file=file, sources=(file,))

    def label(self) -> str:
        return str(self.file.relative_to(ROOT))


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def unit_of(entry: dict[str, str]) -> Unit:
    compiler, *words = shlex.split(entry["command"])
    file = Path(entry["file"])
    sources: tuple[Path, ...] = (file,)
    if file.parent.name == "unity":
        sources = tuple((file.parent / name).resolve() for name in re.findall(r'"(.+)"', file.read_text()))
    flags = [word for word in words[: words.index("-o")] if not word.startswith(("-W", "-O"))]
    return Unit(file, sources, compiler, (*flags, "-w", "-x", "c++"))


@functools.cache
def dependencies(unit: Unit) -> list[Path]:
    """Every file that the unit reads; none if it does not preprocess, which clang-tidy then reports."""
    try:
        rule = output_of(unit.compiler, *unit.flags, "-M", str(unit.file))
    except subprocess.CalledProcessError:
        return []
    names = re.findall(r"(?:\\ |[^\s\\])+", rule)[1:]
    return [Path(os.path.normpath(name.replace("\\ ", " "))) for name in names]


def choose_units(builds: list[Path], files: list[Path]) -> list[Unit]:
    """Covers each file once: by its batch where all of that is wanted, and by the first build that has it."""
    built = [unit_of(entry) for build in builds for entry in json.loads((build / "compile_commands.json").read_text())]
    waiting = set(files)
    chosen: list[Unit] = []
    for unit in built:
        wanted = [source for source in unit.sources if source in waiting]
        chosen += [unit] if len(wanted) == len(unit.sources) else map(unit.alone, wanted)
        waiting.difference_update(wanted)

    waiting.difference_update(*map(dependencies, chosen if waiting else []))
    for file in sorted(waiting):  # A header that nothing above includes borrows its nearest neighbour's flags.
        nearest = max(built, key=lambda unit: max(len(os.path.commonpath([file, source])) for source in unit.sources))
        chosen.append(nearest.alone(file))
    return chosen


@functools.cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@functools.cache
def implied_flags(compiler: str) -> list[str]:
    """The target and system headers that Emscripten's driver adds, which clang-tidy cannot guess."""
    if Path(compiler).name != "em++":
        return []
    return shlex.split(output_of(compiler, "--cflags", "-fwasm-exceptions"))


class Tidy:
    def __init__(self, program: str, cache: Path) -> None:
        self.program = program
        self.version = re.findall(r"version \S+", output_of(program, "--version"))
        self.cache = cache
        cache.mkdir(parents=True, exist_ok=True)

    def record_of(self, unit: Unit) -> Path:
        contents = [f"{file} {digest(file)}" for file in [CONFIG, unit.file, *dependencies(unit)]]
        key = "\n".join([*self.version, *unit.flags, *contents]).replace(str(ROOT), "")
        return self.cache / hashlib.sha256(key.encode()).hexdigest()

    def passes(self, unit: Unit) -> bool:
        record = self.record_of(unit)
        if record.exists():
            return True
        command = [self.program, "--quiet", f"--config-file={CONFIG}", str(unit.file), "--"]
        command += [*implied_flags(unit.compiler), *unit.flags]
        result = subprocess.run(command, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        findings = result.stdout.replace(f"{unit.file.parent}/../../../", "").replace(f"{ROOT}/", "")
        print(f"clang-tidy {unit.label()}\n{findings if result.returncode else ''}", end="", flush=True)
        if result.returncode == 0 and dependencies(unit):
            record.touch()
        return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--build", type=Path, action="append", required=True)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    units = choose_units(arguments.build, [file.resolve() for file in arguments.files])
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(Tidy(arguments.clang_tidy, arguments.cache).passes, units))
    print(f"clang-tidy passed {sum(results)} of {len(results)} units")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
