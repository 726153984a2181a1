"""Prints each measurement beside its goal, and fails if one is missed. `./dev bench` runs it."""

import os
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


# What is measured, how, its unit, and the most that it may be.
ROWS = [("Peak memory of listing a 2 GB checkpoint, command line", listing_memory, "MB", 50)]


def main():
    missed = False
    for title, measure, unit, goal in ROWS:
        value = measure()
        missed |= value >= goal
        print(f"{title:<60} {value:8.1f} {unit}  goal: under {goal} {unit}{'  MISSED' if value >= goal else ''}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
