"""Rewrites the `raises:` and `prints:` lines of the case files with what real PyTorch does.

Run it with `./dev reference tests/advice/record.py`. cases.hpp describes the format.
"""

import contextlib
import io
from pathlib import Path

PRELUDE = "import torch\nfrom torch import nn\nfrom torch.nn.utils.rnn import *\n"


def outcome(lines, marks):
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exec(PRELUDE + "".join(line[2:] + "\n" for line in lines if line[0] in marks), {})
    except (AssertionError, AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
        return [f"raises: {type(error).__name__}: {error}"]
    return [f"prints: {line}" for line in printed.getvalue().splitlines()]


def recorded(case):
    lines = [line for line in case.splitlines() if not line.startswith(("raises:", "prints:"))]
    errors = [line for line in outcome(lines, " -") if line.startswith("raises:")]
    return "\n".join(lines + errors + outcome(lines, " +")) + "\n"


for path in Path(__file__).parent.glob("*.txt"):
    cases = path.read_text(encoding="utf-8").split("\n\n")
    path.write_text("\n".join(recorded(case) for case in cases), encoding="utf-8")
