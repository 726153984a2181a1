"""Compares the interpreter's steps for a program with those that real PyTorch took.

usage: PYTHON agreement.py STRIDESCOPE [PROGRAM...]      Prints the differences, by kind
"""

import contextlib
import difflib
import functools
import io
import json
import re
import subprocess
import sys
import types
import warnings
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import stridescope
import torch

CONFORMANCE = Path(__file__).resolve().parents[1] / "conformance"
# Pastes are damaged on purpose, and the programs about devices need a GPU.
LEFT_OUT = {"pastes", "devices"}
OTHER_LIBRARIES = re.compile(r"\b(numpy|np\.|einops|tensorflow|safetensors|matplotlib)")


def programs():
    found = sorted(path for path in CONFORMANCE.glob("*/*.py") if path.parent.name not in LEFT_OUT)
    return [path for path in found if not OTHER_LIBRARIES.search(path.read_text("utf-8"))]


def record(program: Path, recording: Path) -> str:
    """Gives what it printed, as the conformance programs' .out files have it."""
    torch.set_printoptions(profile="default")
    torch.set_grad_enabled(True)
    torch.set_default_device(None)
    torch.set_default_dtype(torch.float32)
    torch.manual_seed(0)
    own, main = sys.modules["__main__"], types.ModuleType("__main__")
    main.__file__ = "program.py"
    code = compile(program.read_bytes(), str(program), "exec", dont_inherit=True)
    run, printed = stridescope.Run(), io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        sys.modules["__main__"] = main
        with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            try:
                run._call(functools.partial(exec, code, vars(main)), str(program), shows_file=True)
            except Exception as error:
                print(f"--- error\n{type(error).__name__}: {error}")
        sys.modules["__main__"] = own
        run.save(recording)
    return printed.getvalue()


def trace(cli: str, path: Path) -> dict:
    done = subprocess.run([cli, "trace", str(path)], capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def kind_in(difference: str, step: dict) -> str:
    return f"{difference}{', failing' if step['kind'] == 'fail' else ''}: {step['op']}"


def differences(ours: dict, real: dict) -> list[tuple[str, str]]:
    """Each is a kind and a place."""
    found = []
    mine, theirs = ([*map(with_leaves_sorted, each["steps"])] for each in (ours, real))
    keys = [[(step["line"], step["op"]) for step in steps] for steps in (mine, theirs)]
    storages: tuple[dict, dict] = ({}, {})
    for tag, a, a_end, b, b_end in difflib.SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        if tag != "equal":
            # Where either trace was cut short, the other's further steps say nothing.
            if not (real["unrecorded_steps"] and a < a_end):
                found += [(kind_in("only interpreted", step), f"line {step['line']}") for step in mine[a:a_end]]
            if not (ours["unrecorded_steps"] and b < b_end):
                found += [(kind_in("only recorded", step), f"line {step['line']}") for step in theirs[b:b_end]]
            continue
        for one, other in zip(mine[a:a_end], theirs[b:b_end]):
            for kind, detail in step_differences(one, other, None if real["unrecorded_steps"] else storages):
                found.append((kind_in(kind, one), f"line {one['line']}: {detail}"))
    warned = [{note["line"] for note in each["notes"] if note["level"] == "warning"} for each in (ours, real)]
    found += [("warning only interpreted", f"line {line}") for line in sorted(warned[0] - warned[1])]
    found += [("warning only recorded", f"line {line}") for line in sorted(warned[1] - warned[0])]
    return found + [("missed", note["message"]) for note in real["notes"] if "could not be recorded" in note["message"]]


def with_leaves_sorted(step: dict) -> dict:
    """A pass gives a set of gradients, which each source lists in its own order."""
    if step["op"] not in ("backward", "grad") or not step["outputs"]:
        return step
    roots, leaves = step["inputs"][: -len(step["outputs"])], step["inputs"][-len(step["outputs"]) :]
    pairs = sorted(zip(leaves, step["outputs"]), key=lambda pair: (pair[0]["shape"], pair[0]["name"]))
    return {**step, "inputs": roots + [leaf for leaf, _ in pairs], "outputs": [gradient for _, gradient in pairs]}


def step_differences(one: dict, other: dict, storages: tuple[dict, dict] | None):
    if one["kind"] != other["kind"]:
        yield "kind", f"{one['kind']} for {other['kind']}"
        return
    for side in ("inputs", "outputs"):
        if len(one[side]) != len(other[side]):
            yield f"number of {side}", f"{len(one[side])} for {len(other[side])}"
            continue
        for ours, real in zip(one[side], other[side]):
            for field in ("shape", "dtype", "strides", "offset"):
                if ours[field] != real[field]:
                    yield field, f"{side} {ours['shape']}: {ours[field]} for {real[field]}"
                    break
            if storages is not None:
                pair = (ours["storage"], real["storage"])
                if (storages[1].setdefault(pair[1], pair[0]), storages[0].setdefault(*pair)) != pair:
                    yield "sharing", f"{side} {ours['name']}"


def differences_of(cli: str, program: Path) -> list[tuple[str, str]]:
    with TemporaryDirectory() as folder:
        recording = Path(folder, "run.strides")
        is_changed = record(program, recording) != program.with_suffix(".out").read_text("utf-8")
        # The page's viewer gets the steps in this form, and checks them.
        steps = Path(folder, "steps.strides")
        subprocess.run([cli, "trace", recording, "-o", steps], capture_output=True, check=False)
        found = differences(trace(cli, program), trace(cli, steps))
        return [("output changed by recording", "")] * is_changed + found


if __name__ == "__main__":
    kinds: Counter[str] = Counter()
    chosen = [Path(name).resolve() for name in sys.argv[2:]] or programs()
    agreeing = 0
    for path in chosen:
        found = differences_of(sys.argv[1], path)
        agreeing += not found
        kinds.update({kind for kind, _ in found})
        for kind, place in dict(reversed(found)).items():
            print(f"{path.parent.name}/{path.name}: {kind}: {place}", flush=True)
    print(f"{agreeing} of {len(chosen)} programs agree. Programs with each kind of difference: {kinds.most_common()}")
