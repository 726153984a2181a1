# What scripts ask and say before they start, and how they sum up.
import os
import statistics
import textwrap
import timeit
from pathlib import Path

import numpy as np
import torch
import torch.distributed as dist

print(dist.is_available() and dist.is_initialized(), torch.compiler.is_compiling())
print(textwrap.indent(textwrap.dedent("    a\n      b\n  \n    c"), "> "))
losses = [0.5, 0.25, 1.0, 2.0]
print(statistics.mean(losses), statistics.median(losses), statistics.stdev(losses), statistics.mean([1, 3]))
print(len(timeit.repeat(lambda: print("timed"), repeat=2, number=1)))
folder = Path("runs/first")
folder.mkdir(parents=True)
(folder / "log.txt").write_text("done")
print(list(folder.iterdir()), folder.relative_to("runs"), os.path.relpath(folder, "runs/second"))

layer = torch.nn.Linear(2, 2)
print(torch.nn.utils.get_total_norm([torch.ones(4), torch.ones(5)]), torch.special.expit(torch.zeros(1)))
for attempt in (
    lambda: torch.optim.SGD([layer.parameters()]),
    lambda: torch.ones(2, device="meta") + torch.ones(2),
    lambda: torch.ones(2) * torch.ones(2, device="meta"),
):
    try:
        attempt()
    except (TypeError, RuntimeError) as error:
        print(error)
flags = np.zeros(3, bool)
flags[0], flags[1] = np.array([1]), [0]
print(flags)
for mistake in (np.mean, np.std, np.median, lambda a, axis: np.delete(a, 0, axis)):
    try:
        mistake(np.array(2.0), axis=-1)
    except IndexError as error:
        print(error)
print(torch.functional.F is torch.nn.functional)
