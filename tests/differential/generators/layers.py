"""The kernels under `nn`, and seeded numbers."""

from operands import operand

FLOAT = "torch.float32"


def image(p, rank, channels):
    batch = () if p.chance(0.2) else (p.between(1, 2),)
    return operand(p, "x", (*batch, channels, *(p.between(2, 5) for _ in range(rank))), FLOAT)


def per_axis(p, rank, low, high):
    return p.between(low, high) if p.chance(0.6) else tuple(p.between(low, high) for _ in range(rank))


def convolution(p):
    rank, groups, width = p.pick(1, 2, 2), p.pick(1, 1, 2), p.between(1, 2)
    image(p, rank, groups * width + p.chance(0.04))
    operand(p, "w", (groups * width, width, *(p.between(1, 3) for _ in range(rank))), FLOAT)
    operand(p, "b", (groups * width,), FLOAT)
    common = f"x, w, {p.pick('b', None)}, dilation={per_axis(p, rank, 1, 2)}, groups={groups}"
    steps = f"stride={per_axis(p, rank, 1, 2)}, padding={per_axis(p, rank, 0, 1)}"
    return p.pick(
        f"F.conv{rank}d({common}, {steps})",
        f"F.conv{rank}d({common}, {p.pick(steps, 'padding=' + repr('same'))})",
        f"F.conv_transpose{rank}d({common}, {steps}, output_padding={p.pick(0, 0, 1)})",
    )


def pooling(p):
    rank = p.pick(1, 2, 2)
    image(p, rank, p.between(1, 2))
    window = f"{per_axis(p, rank, 2, 3)}, {per_axis(p, rank, 1, 3)}, {per_axis(p, rank, 0, 1)}"
    return p.pick(
        f"F.max_pool{rank}d(x, {window}, ceil_mode={p.chance(0.4)}, return_indices={p.chance(0.4)})",
        f"F.avg_pool{rank}d(x, {window}, {p.chance(0.4)}, {p.chance(0.5)})",
        f"F.adaptive_{p.pick('avg', 'max')}_pool{rank}d(x, {per_axis(p, rank, 1, 4)})",
    )


def blocks(p):
    x = image(p, 2, p.pick(1, 2, 4))
    window = ", ".join(str(per_axis(p, 2, *limits)) for limits in ((1, 3), (1, 2), (0, 1), (1, 2)))
    return p.pick(
        f"F.unfold(x, {window})",
        f"F.fold(F.unfold(x, {window}), {tuple(x.shape[-2:])}, {window})",
        f"F.pixel_{p.pick('shuffle', 'unshuffle')}(x, 2)",
    )


def dense(p):
    x = operand(p, "x", tuple(p.between(2, 4) for _ in range(p.between(2, 4))), FLOAT)
    operand(p, "w", (3, x.shape[-1] + p.chance(0.05)), FLOAT)
    operand(p, "c", (x.shape[1],), FLOAT)
    return p.pick(
        f"F.linear(x, w, {p.pick(None, 'w[:, 0]')})",
        "F.embedding(x.long().abs(), w)",
        f"F.layer_norm(x, {tuple(x.shape[-1:])}, w[0], w[1])",
        f"F.group_norm(x, {p.pick(1, 2)}, c, c)",
        f"(F.batch_norm(x, c, c * c + 1, c + 1, None, {p.chance(0.5)}), c)",
    )


def seeded(p):
    """Lists show every digit."""
    shape = tuple(p.between(1, 9) for _ in range(p.between(1, 3)))
    dtype = p.pick(FLOAT, FLOAT, FLOAT, "torch.float16", "torch.bfloat16")
    p.run(f"torch.manual_seed({p.between(0, 10**6)}); x = torch.{p.pick('rand', 'randn')}({shape}, dtype={dtype})")
    result = p.pick(
        "x",
        f"x.transpose(0, -1).{p.pick('normal_(1, 0.3)', 'uniform_(-0.3, 2)', 'bernoulli_(0.3)', 'random_(7)')}",
        f"x.float().transpose(0, -1).{p.pick('sum', 'mean')}({p.pick('', p.dim(len(shape)))})",
        f"x.float().{p.pick('sum', 'mean')}({p.pick('', p.dim(len(shape)))})",
        f"torch.multinomial(x.float().abs().view(-1, {shape[-1]}), {p.between(1, 3)}, {p.chance(0.5)})",
        p.pick("torch.bernoulli(x.abs().frac())", "torch.randperm(9)", f"torch.randint({p.pick(5, 2**40)}, (4,))"),
        p.pick("torch.arange(0.3, 4, 0.1)", f"torch.linspace(-1.3, 2, {p.between(2, 40)})"),
    )
    return f"str({result}.flatten()[-20:].tolist())"


def generate(p):
    for _ in range(2):
        p.run(f"show({p.pick(convolution, pooling, blocks, dense, seeded, seeded)(p)})")
