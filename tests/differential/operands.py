"""Tensors of any dtype and layout, for the generators of kernels."""

import math


def shuffled(p, items):
    return p.random.sample(list(items), len(items))


def numbers(p, count, dtype, low=-6, high=9):
    """A flat tensor with ties and zeros. Quarters are exact in every floating dtype."""
    values = [p.between(low, high) for _ in range(count)]
    if "float" in dtype:
        return f"(torch.tensor({values}) / 4).to({dtype})"
    return f"torch.tensor({[value % 2 for value in values] if 'bool' in dtype else values}).to({dtype})"


def operand(p, name, shape, dtype, **limits):
    """Define a tensor that may be permuted, expanded or have gaps, and return it."""
    order = shuffled(p, range(len(shape))) if p.chance(0.5) else list(range(len(shape)))
    if len(shape) == 4 and p.chance(0.3):
        order = [0, 2, 3, 1]
    stored = [1 if p.chance(0.04) else shape[axis] for axis in order]
    expanded = stored != [shape[axis] for axis in order]
    gapped = bool(shape) and p.chance(0.15)
    if gapped:
        stored[-1] *= 2
    expression = f"{numbers(p, math.prod(stored), dtype, **limits)}.view({tuple(stored)})"
    if gapped:
        expression += "[..., ::2]"
    if order != sorted(order):
        expression += f".permute({[order.index(axis) for axis in range(len(shape))]})"
    if expanded:
        expression += f".expand({tuple(shape)})"
    p.run(f"{name} = {expression}")
    return p.variables[name]


def broadcastable(p, shape):
    """A shape that broadcasts to the given one, and now and then one that does not."""
    if p.chance(0.4):
        return tuple(shape)
    kept = shape[p.between(0, len(shape)) :] if p.chance(0.5) else shape
    return tuple(size + 1 if p.chance(0.03) else p.pick(size, size, 1) for size in kept)


def some_dims(p, rank):
    return tuple(p.dim(rank) for _ in range(p.pick(1, 1, 2)))


def number(p):
    return p.pick(2, 3, -1, 0, 1, 0.5, -2.5, 0.1, True, 300)
