"""Indexing, gathering and rearranging: where each element goes, result strides and errors."""

from operands import broadcastable, number, operand, some_dims
from program import size_at


def positions(p, name, shape, size, lowest=0):
    """An index tensor for an axis of that size, now and then out of range."""
    return operand(p, name, shape, "torch.int64", low=lowest, high=size - 1 + p.chance(0.05))


def subscripts(p, x):
    entries, shared, axis = [], p.shape(p.pick(1, 1, 2), 4), 0
    while axis < x.dim() and (not entries or p.chance(0.75)):
        size, name = x.shape[axis], f"i{len(entries)}"
        kind = p.pick("int", "slice", "slice", "tensor", "tensor", "list", "mask", "other")
        if kind == "tensor":
            positions(p, name, broadcastable(p, shared), size, -size)
        if kind == "mask":
            axis += operand(p, name, x.shape[axis : axis + p.pick(1, 1, 2)], "torch.bool").dim() - 1
        spellings = {
            "int": str(p.between(-size, size - 1 + p.chance(0.05))),
            "slice": p.pick(":", ":", "1:", "::2", ":-1"),
            "list": str([p.between(-size, size - 1) for _ in range(p.pick(1, shared[-1] or 1))]),
            "other": p.pick("None", "None", "None", "True", "False"),
        }
        entries.append(spellings.get(kind, name))
        axis += kind != "other"
    return ", ".join(entries + ["..."] * (not entries or p.chance(0.2)))


def read(p, x):
    return f"x[{subscripts(p, x)}]"


def write(p, x):
    target = read(p, x)
    shape = p.variables["y"].shape if p.run(f"y = {target}") else ()
    operand(p, "y", broadcastable(p, shape), p.dtype() if p.chance(0.1) else str(x.dtype))
    p.run(f"{target} {p.pick('=', '=', '=', '*=')} {p.pick('y', 'y', number(p))}")
    return "x"


def gather(p, x):
    dim = p.dim(x.dim())
    shape = tuple(p.between(min(size, 1), size + p.chance(0.04)) for size in x.shape)
    positions(p, "i", shape, size_at(x, dim))
    operand(p, "y", x.shape, str(x.dtype))
    operand(p, "m", broadcastable(p, x.shape), "torch.bool")
    return p.pick(
        f"x.{p.pick('gather(' + str(dim) + ', i)', 'take(i)', 'take_along_dim(i, ' + str(dim) + ')')}",
        f"x.scatter{p.pick('', '_')}({dim}, i, {p.pick('y', number(p))})",
        f"x.scatter_add({dim}, i, y)",
        p.pick("x.masked_select(m)", "x.masked_scatter(m, y)", f"F.one_hot(i, {p.pick(-1, 4)})"),
    )


def slices(p, x):
    dim = p.dim(x.dim())
    positions(p, "i", (p.between(0, 3),), size_at(x, dim))
    if not p.run(f"y = show(x.index_select({dim}, i))"):
        return "x"
    return p.pick(f"x.index_add({dim}, i, y)", f"x.index_copy({dim}, i, y * y)", f"x.index_fill({dim}, i, {number(p)})")


def join(p, x):
    dim = p.dim(x.dim())
    shape = list(x.shape)
    if shape and p.chance(0.5):
        shape[dim % len(shape)] = p.between(0, 3)
    operand(p, "y", tuple(shape), p.pick(str(x.dtype), p.dtype()))
    return f"torch.{p.pick('cat', 'stack')}([{p.pick('x, y', 'x, y, x', 'x', 'x, x')}], {dim})"


def rearrange(p, x):
    dim, dims = p.dim(x.dim()), some_dims(p, x.dim())
    counts = [p.pick(1, 1, 2, 2, 0) for _ in range(x.dim() + p.pick(0, 0, 1, -1))]
    return p.pick(
        f"x.{p.pick('repeat', 'tile')}({counts})",
        f"x.repeat_interleave({p.between(0, 2)}, {p.pick(None, dim)})",
        f"x.repeat_interleave(torch.arange({size_at(x, dim)}) % 3, {dim})",
        f"x.flip({dims})",
        p.pick(f"x.roll({[p.between(-4, 4) for _ in dims]}, {dims})", "x.roll(2)", f"x.rot90({p.between(-1, 4)})"),
        f"x.{p.pick('tril', 'triu', 'diag', 'diag_embed')}({p.between(-2, 2)})",
    )


def pad(p, x):
    mode = p.pick("constant", "constant", "reflect", "replicate", "circular")
    lowest = -1 if mode == "constant" else 0
    amounts = [p.between(lowest, 2) for _ in range(2 * p.between(max(x.dim() - 2, 1), max(x.dim() - 1, 1)))]
    return f"F.pad(x, {amounts}, '{mode}', {number(p) if mode == 'constant' else None})"


def generate(p):
    for _ in range(3):
        dtype = p.pick(p.dtype(), "torch.float32", "torch.int64")
        x = operand(p, "x", p.shape(p.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4), 36), dtype)
        family = p.pick(read, read, read, write, write, gather, gather, slices, join, rearrange, rearrange, pad)
        p.run(f"show({family(p, x)}, x)")
