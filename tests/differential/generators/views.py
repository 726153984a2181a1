"""Chains of view ops on `x`, with writes that must reach `base`."""

from program import size_at


def spelled(p, sizes):
    """Sizes as separate arguments, a tuple or a list."""
    if sizes and p.chance(0.6):
        return ", ".join(map(str, sizes))
    return str(p.pick(tuple, list)(sizes))


def factors(p, number, rank):
    sizes = [1] * rank
    if number == 0:
        return [p.between(0, 3) for _ in range(rank - 1)] + [0] * min(rank, 1)
    for prime in (2, 3, 5, 7):
        while rank and number % prime == 0:
            sizes[p.between(0, rank - 1)] *= prime
            number //= prime
    if rank:
        sizes[-1] *= number
    return sizes


def new_sizes(p, number):
    sizes = factors(p, number, p.between(0 if p.chance(0.1) else 1, 4))
    for probability, size in ((0.4, -1), (0.08, p.pick(-2, -1, 0, 5))):
        if sizes and p.chance(probability):
            sizes[p.between(0, len(sizes) - 1)] = size
    return sizes


def regrouped(p, x):
    """Sizes that merge or split neighbouring axes, which a non-contiguous tensor may still allow."""
    sizes = list(x.shape)
    if len(sizes) < 2 or p.chance(0.4):
        return new_sizes(p, x.numel())
    at = p.between(0, len(sizes) - 2)
    sizes[at : at + 2] = factors(p, sizes[at] * sizes[at + 1], p.between(1, 3))
    return sizes


def permutation(p, x):
    order = [dim - x.dim() * p.chance(0.2) for dim in p.random.sample(range(x.dim()), x.dim())]
    if p.chance(0.08):
        order[-1:] = p.pick([], [0], [0, 1], [x.dim()])
    return order


def movedim(p, x):
    if p.chance(0.6):
        return f"x.movedim({p.dim(x.dim())}, {p.dim(x.dim())})"
    moved = p.between(0, x.dim())
    return f"torch.movedim(x, {permutation(p, x)[:moved]}, {permutation(p, x)[:moved]})"


def unflatten(p, x):
    dim = p.dim(x.dim())
    return f"x.unflatten({dim}, {tuple(new_sizes(p, size_at(x, dim)))})"


def expand(p, x):
    leading = [p.pick(1, 2, 2, 3, 0, -1) for _ in range(p.pick(0, 0, 1, 2))]
    kept = [p.between(0, 3) if size == 1 or p.chance(0.03) else p.pick(size, -1) for size in x.shape]
    return f"x.expand({spelled(p, (leading + kept)[p.chance(0.04) :])})"


def narrow(p, x):
    dim = p.dim(x.dim())
    size = size_at(x, dim)
    start = p.between(-size - p.chance(0.1), size + p.chance(0.1))
    return f"x.narrow({dim}, {start}, {p.between(-p.chance(0.1), size - start % max(size, 1) + p.chance(0.2))})"


def position(p, size):
    return p.between(-size - p.chance(0.1), size - 1 + p.chance(0.1))


def select(p, x):
    dim = p.dim(x.dim())
    return f"x.select({dim}, {position(p, size_at(x, dim))})"


def unfold(p, x):
    dim = p.dim(x.dim())
    size = p.between(p.pick(1, 1, 1, 0, -1), size_at(x, dim) + p.chance(0.1))
    return f"x.unfold({dim}, {size}, {p.pick(1, 1, 2, 3, 0)})"


def as_strided(p, x):
    sizes = p.shape(p.between(0, 3), 24)
    strides = tuple(p.between(-p.chance(0.05), 4) for _ in range(len(sizes) + p.chance(0.03)))
    return f"x.as_strided({sizes}, {strides}{p.pick('', '', f', {p.between(-1, 4)}')})"


def subscript(p, x):
    def bound(size):
        return "" if p.chance(0.6) else p.between(-size - 1, size + 1)

    def item(size):
        if p.chance(0.3):
            return str(position(p, size))
        return f"{bound(size)}:{bound(size)}" + (f":{p.pick(1, 2, 2, 2, 3, 3, 7, 0, -1)}" if p.chance(0.35) else "")

    sizes = [*x.shape, 1][: p.between(0, x.dim() + p.chance(0.05))]
    items = ["...", *map(item, x.shape[-1:])] if p.chance(0.15) else [item(size) for size in sizes]
    while p.chance(0.15):
        items.insert(p.between(0, len(items)), "None")
    return f"x[{', '.join(items) or '()'}]"


VIEWS = [
    lambda p, x: p.pick("x.t()", "torch.t(x)", "x.T", "x.mT"),
    lambda p, x: f"x.transpose({p.dim(x.dim())}, {p.dim(x.dim())})",
    lambda p, x: f"torch.transpose(x, dim0={p.dim(x.dim())}, dim1={p.dim(x.dim())})",
    lambda p, x: f"x.permute({spelled(p, permutation(p, x))})",
    lambda p, x: f"x.view({spelled(p, regrouped(p, x))})",
    lambda p, x: f"x.view({spelled(p, regrouped(p, x))})",
    lambda p, x: f"x.reshape({spelled(p, regrouped(p, x))})",
    lambda p, x: f"x.flatten({', '.join(str(p.dim(x.dim())) for _ in range(p.between(0, 2)))})",
    lambda p, x: f"x.squeeze({p.pick('', p.dim(x.dim()), (p.dim(x.dim()), p.dim(x.dim())))})",
    lambda p, x: f"x.unsqueeze({p.dim(x.dim() + 1)})",
    lambda p, x: f"x.diagonal({p.between(-3, 3)}{p.pick('', f', {p.dim(x.dim())}, {p.dim(x.dim())}')})",
    lambda p, x: p.pick("x.contiguous()", "x.clone()", "x.clone(memory_format=torch.contiguous_format)"),
    movedim,
    unflatten,
    expand,
    narrow,
    select,
    unfold,
    as_strided,
    subscript,
    subscript,
]


def write(p, x):
    number = p.pick(100, 101, 0, -7, 2.5, True)
    values = p.counting(x.shape[p.between(0, x.dim()) :], x.dtype, first=100)
    return p.pick(
        f"{subscript(p, x)} = {number}",
        f"{subscript(p, x)} = {number}",
        f"{subscript(p, x)} += {number}",
        f"x[...] = {values}",
        f"x.copy_({values})",
        f"x.fill_({number})",
        f"x.add_({number})",
        f"x.mul_({number})",
        "x.zero_()",
    )


def generate(p):
    p.run(f"x = base = {p.counting(p.shape(p.pick(0, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6)), p.dtype())}")
    for _ in range(p.between(2, 7)):
        x = p.variables["x"]
        if x.numel() > 500:
            return
        if p.chance(0.15):
            p.run(write(p, x))
            p.run("show(base)")
        else:
            p.run(f"x = show({p.pick(*VIEWS)(p, x)}, base)")
