"""Chains of NumPy calls on `x`, which show each result's strides, whose memory it has, and how it prints."""

from generators.views import new_sizes, permutation, regrouped

PRELUDE = """\
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a"""

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "int64", "float16", "float32", "float64", "float64"]


def axis(p, x):
    return p.dim(x.ndim)


def subscript(p, size):
    position = p.between(-size, size - p.chance(0.95))
    bounds = [p.pick("", "", p.between(-size - 1, size + 1)) for _ in range(2)]
    positions = [p.between(-size, size - 1) for _ in range(p.pick(1, 2, 2, 2))]
    return p.pick(
        str(position),
        ":",
        f"{bounds[0]}:{bounds[1]}",
        f"{bounds[0]}:{bounds[1]}:{p.pick(2, -1, -2)}",
        "::-1",
        p.pick(str(positions), f"np.array([{positions}]).T", str([p.chance(0.6) for _ in range(size)])),
    )


def key(p, x):
    if p.chance(0.1):
        return f"x > {p.between(0, 9)}"
    items = [subscript(p, size) for size in x.shape[: p.between(1, x.ndim)]]
    for extra in ("None", "..."):
        if p.chance(0.2) or not items:
            items.insert(p.between(0, len(items)), extra)
    return ", ".join(items)


def other(p, x):
    """Something that mostly broadcasts with x."""
    shape = tuple(p.pick(size, size, 1) for size in x.shape[p.between(0, 1) :])
    made = f"np.full({shape}, {p.between(0, 3)}, '{p.pick(*DTYPES)}', '{p.pick('C', 'F')}')"
    return p.pick("x", "x.copy()", "x.T", made, made, "2", "-1", "0.37", "np.float32(1.5)", "np.int64(3)")


def view(p, x):
    order = p.pick("C", "C", "F", "A")
    return p.pick(
        f"x[{key(p, x)}]",
        f"x[{key(p, x)}]",
        f"x.reshape({regrouped(p, Sized(x))}, order='{order}')",
        f"np.reshape(x, {new_sizes(p, x.size)})",
        f"x.transpose({permutation(p, Sized(x))})",
        "x.T",
        f"x.{p.pick('ravel', 'flatten', 'copy')}('{p.pick('C', 'F', 'A', 'K')}')",
        f"np.{p.pick('swapaxes', 'moveaxis')}(x, {axis(p, x)}, {axis(p, x)})",
        f"np.{p.pick('squeeze', 'flip', 'expand_dims')}(x, {axis(p, x)})",
        f"np.{p.pick('squeeze', 'flip', 'array', 'ascontiguousarray', 'asfortranarray', 'ones_like', 'atleast_2d')}(x)",
        f"np.broadcast_to(x, {(2, *[p.pick(size, 3) if size == 1 else size for size in x.shape])})",
        f"np.lib.stride_tricks.sliding_window_view(x, 2, {axis(p, x)})",
        f"x.astype('{p.pick(*DTYPES)}')" if x.dtype.kind != "f" else "x.astype('float32')",
    )


def move(p, x):
    return p.pick(
        f"np.{p.pick('concatenate', 'stack')}([x, {p.pick('x', 'x.copy()', 'x.T')}], {axis(p, x)})",
        f"np.{p.pick('vstack', 'hstack', 'dstack', 'column_stack')}((x, x))",
        f"np.{p.pick('split', 'array_split')}(x, {p.pick(2, 3, [1], [1, 3])}, {axis(p, x)})",
        f"np.tile(x, {p.pick(1, 2, (2, 1), (1, 1, 1))})",
        f"np.{p.pick('repeat', 'roll')}(x, {p.between(1, 2)}, {p.pick(None, axis(p, x))})",
        f"np.{p.pick('take', 'delete')}(x, {p.pick(0, [0, -1])}, {p.pick(None, axis(p, x))})",
        f"np.pad(x, {p.pick(1, (0, 2))}, '{p.pick('constant', 'edge', 'wrap', 'reflect', 'symmetric')}')",
        f"np.{p.pick('tril', 'triu', 'diag', 'diagonal')}(x, {p.between(-1, 1)})" if x.ndim else "x",
        f"np.where(x > 2, x, {other(p, x)})",
        f"np.{p.pick('sort', 'argsort')}(x, {axis(p, x)}, 'stable')",
    )


def calculation(p, x):
    reductions = ["mean", "max", "min", "any", "all", "argmax", "std"] + ["sum"] * 3 * (x.dtype.kind != "u")
    return p.pick(
        f"x {p.pick('+', '-', '*', '/', '//', '%', '==', '<', '&')} {other(p, x)}",
        f"{other(p, x)} {p.pick('+', '-', '*', '/', '>=')} x",
        f"x.{p.pick(*reductions)}(axis={p.pick(None, axis(p, x))}, keepdims={p.chance(0.3)})",
        f"x.cumsum({p.pick(None, axis(p, x))})" if x.dtype.kind != "u" else "x",
        p.pick("-x", "abs(x)", "x ** 2", "np.sqrt(x)", "x * 1e-3", "x * 1234.5", "x / 7", "np.clip(x, 2, 5)"),
        p.pick("x @ x.T", "np.dot(x.T, x)", "x @ x"),
    )


class Sized:
    """An array as the generators of tensors' sizes look at it."""

    def __init__(self, array):
        self.shape, self.numel, self.dim = array.shape, lambda: array.size, lambda: array.ndim


def generate(p):
    p.run(PRELUDE)
    shape = p.shape(p.pick(1, 2, 2, 3, 3, 4), most_elements=24)
    p.run(f"x = base = np.arange(np.prod({shape})).astype('{p.pick(*DTYPES)}').reshape({shape})")
    for _ in range(6):
        x = p.variables["x"]
        if type(x).__name__ != "ndarray" or x.size > 100:
            return
        if p.chance(0.12):
            p.run(f"x[{key(p, x)}] {p.pick('=', '=', '+=')} {p.pick('7', '[1, 2]', 'x[..., :1]')}; print(x, base)")
        else:
            p.run(f"x = look({p.pick(view, view, move, calculation)(p, x)})")
