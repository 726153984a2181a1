"""einops patterns on tensors and arrays, with now and then a mistake."""

import math


def side(p, axes, most_per_group):
    words, groups = [], []
    while axes:
        count = p.between(1, most_per_group)
        group, axes = axes[:count], axes[count:]
        if p.chance(0.1):
            words.append(p.pick("1", "()"))
            groups.append([])
        words.append(group[0] if len(group) == 1 else f"({' '.join(group)})")
        groups.append(group)
    return " ".join(words), groups


def generate(p):
    lengths = {name: p.pick(1, 2, 2, 3) for name in "abcd"[: p.between(1, 4)]}
    left, groups = side(p, list(lengths), 2)
    given = {name: lengths[name] for group in groups for name in group[p.between(0, 1) :]}
    shape = [math.prod(lengths[name] for name in group) for group in groups]
    kept = list(lengths)
    if p.chance(0.3):
        left, shape, kept = "... " + left, [2] * p.between(0, 2) + shape, [*kept, "..."]
    function, reduction = p.pick("rearrange", "repeat", "reduce"), ""
    if function == "repeat":
        kept += p.pick(["n"], ["2"], ["n", "3"])
        given |= {"n": 2} if "n" in kept else {}
    if function == "reduce":
        kept = p.random.sample(kept, p.between(0, len(kept)))
        reduction = repr(p.pick("sum", "max", "min", "mean", "prod", "any")) + ", "
    right, _ = side(p, p.random.sample(kept, len(kept)), 3)
    if p.chance(0.1):
        given[p.pick("a", "z")] = 5
    if p.chance(0.1):
        left = p.pick(left + " 1", left + " a", "(" + left, left + ")", left + ",", left + " _x", left + " .")

    p.run("import einops")
    p.run(f"base = {p.counting(shape[::-1], p.pick('torch.int64', 'torch.float32'))}")
    p.run(f"x = base.permute({list(range(len(shape)))[::-1]}){p.pick('', '.contiguous()')}")
    arguments = f"'{left} -> {right}', {reduction}**{given}"
    p.run(f"show(einops.{function}(x, {arguments}), x)")
    p.run(f"y = einops.{function}(x.numpy(), {arguments}); print(y.strides, repr(y))")
