"""Prints each measurement beside its goal, and fails if one is missed. `./dev bench` runs it."""

import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from sparse_checkpoint import write_checkpoint


def listing_memory():
    """An upper bound: a new process starts out counted at the size of this one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "checkpoint.pt")
        count = write_checkpoint(path, gigabytes=2)
        listing = subprocess.check_output([os.environ["STRIDESCOPE_CLI"], "inspect", path], text=True)
    if f"{count} tensors" not in listing:
        sys.exit(f"The checkpoint was listed wrongly: {listing[:200]}")
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6


def listing_memory_in_browser():
    """The program's memory, which never shrinks, and what the page's heap gains."""
    test = Path(__file__).parent.parent / "browser/files.test.mjs"
    command = ["node", "--test", "--test-reporter=tap", "--test-name-pattern=2 GB", test]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    found = re.search(r"megabytes: ([\d.]+)", report)
    return float(found[1]) if found else sys.exit(f"The page did not list the checkpoint:\n{report}")


# What is measured, how, its unit, and the most that it may be.
ROWS = [
    ("Peak memory of listing a 2 GB checkpoint, command line", listing_memory, "MB", 50),
    ("Memory of listing a 2 GB checkpoint, browser", listing_memory_in_browser, "MB", 50),
]


def main():
    missed = False
    for title, measure, unit, goal in ROWS:
        value = measure()
        missed |= value >= goal
        print(f"{title:<60} {value:8.1f} {unit}  goal: under {goal} {unit}{'  MISSED' if value >= goal else ''}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
