"""A random program, which real PyTorch runs line by line while it is being written."""

import contextlib
import io
import math
import random

# Shared by all programs of a batch. `show` prints all that can be observed of a tensor.
PRELUDE = """\
import torch
import torch.nn.functional as F
from torch.nn.utils import rnn
def show(t, base=None):
    if not isinstance(t, torch.Tensor):
        print(type(t).__name__, len(t) if isinstance(t, (tuple, list)) else t)
        return [show(item, base) for item in t] if isinstance(t, (tuple, list)) else t
    shared = base is not None and t.numel() > 0 and (
        t.untyped_storage().data_ptr() == base.untyped_storage().data_ptr())
    print(tuple(t.shape), t.stride(), t.storage_offset(), t.is_contiguous(), "view" if shared else "own", t)
    return t
def fail(error):
    print(type(error).__name__, error)
"""

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]


class Program:
    """Generators look at the real tensors in `variables` to choose arguments that mostly fit."""

    def __init__(self, name):
        self.name = name
        self.random = random.Random(name)
        self.variables = {}
        self.source = ""
        self.expected = ""
        exec(_COMPILED_PRELUDE, self.variables)

    def run(self, statement):
        """Append a statement and tell whether it ran. One that raises is kept, to compare the error."""
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                exec(statement, self.variables)
        except Exception as error:
            if "Exception raised from" not in str(error):  # A C++ backtrace differs from build to build.
                self.source += f"try: {statement}\nexcept Exception as e: fail(e)\n"
                self.expected += f"{printed.getvalue()}{type(error).__name__} {error}\n"
            return False
        self.source += statement + "\n"
        self.expected += printed.getvalue()
        return True

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def between(self, low, high):
        return self.random.randint(low, max(low, high))

    def shape(self, rank, most_elements=72):
        while True:
            sizes = [self.random.choices([0, 1, 2, 3, 4, 5, 6], [1, 12, 18, 12, 6, 2, 3])[0] for _ in range(rank)]
            if math.prod(size or 1 for size in sizes) <= most_elements:
                return tuple(sizes)

    def dim(self, rank):
        """An axis in either spelling, and now and then one that does not exist."""
        if self.chance(0.04):
            return self.pick(rank, -rank - 1, rank + 2)
        return self.between(-max(rank, 1), max(rank, 1) - 1)

    def dtype(self):
        return "torch." + self.pick(*DTYPES, "int64", "float32", "float32")

    def counting(self, shape, dtype, first=0):
        """An expression for a tensor whose elements count up, so that each one can be told from the others."""
        numbers = f"torch.arange({first}, {first + math.prod(shape)})"
        if dtype == "torch.bool":
            numbers = f"({numbers} % 3)"
        return f"{numbers}.to({dtype}).view({tuple(shape)})"


def words(text):
    return text.split()


def size_at(tensor, dim):
    return tensor.shape[dim] if -tensor.dim() <= dim < tensor.dim() else 1


_COMPILED_PRELUDE = compile(PRELUDE, "<prelude>", "exec")
