"""Single calls of the other ops, on tensors of any dtype and strides, a third of which require gradients."""

from program import size_at, words

POINTWISE = words("""
    neg abs sign square floor ceil trunc frac round relu sigmoid reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10
    log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc deg2rad rad2deg logical_not
    bitwise_not nan_to_num
""")
ALONE = words("""
    isnan isinf isfinite signbit sum mean prod max min argmax argmin any all var std norm median nonzero argwhere
    unique unique_consecutive count_nonzero trace diag flipud fliplr ravel detach float double half long int bool
    tril triu sort argsort diff diag_embed rot90 unbind t flatten contiguous clone cpu
""")
PAIRED = words("""
    add sub mul div floor_divide remainder fmod pow eq ne lt le gt ge bitwise_and bitwise_or bitwise_xor atan2 hypot
    logical_and logical_or logical_xor clamp_min clamp_max
""")
OPERATORS = words("+ - * / // % ** & | ^")
COMPARISONS = words("== != < <= > >=")
REDUCTIONS = words("sum mean prod max min amax amin argmax argmin any all var std logsumexp median norm")
ALONG = words("cumsum cumprod cummax cummin softmax log_softmax sort argsort unbind squeeze unsqueeze")


def define(p, name, shape, dtype):
    """Small values with ties and both signs, in permuted or spaced-out memory now and then."""
    order = p.random.sample(range(len(shape)), len(shape)) if p.chance(0.4) else list(range(len(shape)))
    stored = tuple(shape[dim] for dim in order)
    step = " * 0.5" if "float" in dtype else ""
    values = f"({p.counting(stored, 'torch.int64', p.between(0, 9))} * 5 % 11 - {0 if 'uint' in dtype else 3}){step}"
    labels = ".requires_grad_()" if "float" in dtype and p.chance(0.35) else ""
    p.run(f"{name} = ({values}).to({dtype}).permute({[order.index(dim) for dim in range(len(shape))]}){labels}")
    if labels and p.chance(0.6):
        p.run(f"{name} = {name} * 1")


def number(p):
    return p.pick(2, 3, 1, 0, -2, 0.5, 2.0, True)


def index_for(p, x, dim, shape):
    size = size_at(x, dim) + p.chance(0.05)
    return f"({p.counting(shape, 'torch.int64', p.between(0, 3))} % {max(size, 1)})"


def vector_index(p, x, dim):
    return index_for(p, x, dim, (p.between(0, min(3, size_at(x, dim))),))


def reduction(p, x, dim):
    dims = p.pick(dim, dim, (dim, p.dim(x.dim())))
    return f"x.{p.pick(*REDUCTIONS)}({p.pick('dim', 'dim', 'axis')}={dims}{p.pick('', ', keepdim=True')})"


def advanced_subscript(p, x):
    def item(dim):
        size = max(x.shape[dim], 1)
        listed = [p.between(-size, size - 1 + p.chance(0.05)) for _ in range(2)]
        mask = f"torch.arange({x.shape[dim]}) % 2 == 0"
        return p.pick(":", ":", "1:", "0", f"{listed}", f"torch.tensor({listed})[:, None]", mask)

    items = [item(dim) for dim in range(p.between(0, x.dim()))]
    return p.pick(f"x[{', '.join(items) or '...'}]", f"x[{', '.join(items) or 'None'}]", "x[x > 0]")


def product(p, x, _dim):
    name = p.pick("matmul", "matmul", "matmul", "mm", "bmm", "mv", "dot", "outer")
    inner = size_at(x, -1) + p.chance(0.05)
    define(p, "y", p.pick((inner,), (inner, 2), (*x.shape[:-2], inner, 3), (2, inner, 2)), str(x.dtype))
    equation = p.pick("ij,jk->ik", "bij,bjk->bik", "...i,i->...", "i,j->ij", "...ij,...jk")
    return p.pick(f"torch.{name}(x, y)", "x @ y", f"torch.einsum('{equation}', x, y)")


def composition(p, x, dim):
    return p.pick(
        f"x.{p.pick('hsplit', 'vsplit', 'dsplit')}({p.pick(1, 2, [1])})",
        f"x.{p.pick('nansum', 'nanmean')}({dim})",
        f"torch.{p.pick('isin', 'cdist', 'block_diag')}(x, y)",
        "torch.cartesian_prod(x.flatten(), y.flatten())",
        f"torch.tensordot(x, x, {p.pick(0, x.dim(), ([dim], [dim]))})",
        f"torch.addmm(x[0, 0], x, x.mT, beta={p.pick(0, 1, 2)})",
        "torch.baddbmm(x[..., :1], x, x.mT, alpha=2)",
        f"torch.unravel_index(x.long().abs(), {p.shape(2)})",
        f"torch.{p.pick('tril', 'triu')}_indices({p.between(0, 3)}, {p.between(0, 3)}, {dim})",
        f"torch.logspace({dim}, 2, {p.between(0, 4)})",
    )


def in_place(p):
    return p.pick("", "", "_")


CALLS = [
    lambda p, x, d: f"x.{p.pick(*POINTWISE)}{in_place(p)}()",
    lambda p, x, d: f"x.{p.pick(*ALONE)}()",
    lambda p, x, d: f"x.{p.pick(*ALONE)}()",
    lambda p, x, d: f"x.{p.pick(*PAIRED)}{in_place(p)}({p.pick('y', 'y', number(p))})",
    lambda p, x, d: f"x {p.pick(*OPERATORS, *COMPARISONS)} {p.pick('y', 'y', number(p))}",
    lambda p, x, d: f"({number(p)}) {p.pick(*OPERATORS, *COMPARISONS)} x",
    lambda p, x, d: f"torch.{p.pick('max', 'min', 'maximum', 'minimum', 'isclose', 'equal', 'allclose')}(x, y)",
    lambda p, x, d: p.pick("-x", "~x", "+x", "abs(x)", "reversed(x)", "list(x)", "x.data", "x.mT", "x.tolist()"),
    lambda p, x, d: p.pick(f"x.add(y, alpha={number(p)})", "x.div(y, rounding_mode='floor')", "x.round(decimals=1)"),
    lambda p, x, d: f"x.clamp{in_place(p)}({p.pick('0, 2', 'min=1', 'max=0.5', 'y', '')})",
    lambda p, x, d: f"x.{p.pick(*ALONG)}({d})",
    lambda p, x, d: f"x.{p.pick('topk', 'kthvalue', 'split', 'chunk', 'tensor_split', 'roll')}({p.between(0, 3)}, {d})",
    lambda p, x, d: p.pick(f"x.sort({d}, True)", f"x.sort(dim={d}, stable=True)", f"x.split([1, 1], {d})"),
    lambda p, x, d: f"torch.{p.pick('cat', 'stack')}([x, {p.pick('x', 'y', 'x, x')}], {d})",
    lambda p, x, d: f"torch.{p.pick('hstack', 'vstack', 'dstack', 'column_stack')}((x, {p.pick('x', 'y')}))",
    lambda p, x, d: f"x.{p.pick('repeat', 'tile')}({p.shape(p.between(x.dim() - 1, x.dim() + 1), 4)})",
    lambda p, x, d: f"x.repeat_interleave({p.pick(2, f'torch.arange({size_at(x, d)})')}{p.pick('', f', {d}')})",
    lambda p, x, d: p.pick(f"x.flip({d})", "x.roll(2)", f"x.tril{in_place(p)}(-1)", f"x.triu{in_place(p)}(1)"),
    lambda p, x, d: (
        f"x.{p.pick('gather({0}, {1})', 'take_along_dim({1}, {0})').format(d, index_for(p, x, d, x.shape))}"
    ),
    lambda p, x, d: f"x.index_select({d}, {vector_index(p, x, d)})",
    lambda p, x, d: f"x.index_fill{in_place(p)}({d}, {vector_index(p, x, d)}, {number(p)})",
    lambda p, x, d: f"x.scatter{in_place(p)}({d}, x.argsort({d}), {p.pick('x + x', 'y', number(p))})",
    lambda p, x, d: f"x.scatter_add{in_place(p)}({d}, {index_for(p, x, d, x.shape)}, x.clone())",
    lambda p, x, d: f"x.masked_fill{in_place(p)}(y > 0, {p.pick(number(p), 'torch.tensor(4)')})",
    lambda p, x, d: p.pick(
        "x.masked_select(y > 0)", "torch.where(x > 0)", "x.where(y > 0, y)", "torch.where(y > 0, x, 1)"
    ),
    lambda p, x, d: p.pick(
        "torch.zeros_like(x)", "torch.full_like(x, 2.5)", "x.new_ones(2)", "x.type_as(y)", "x.to(y)"
    ),
    lambda p, x, d: p.pick("x.fill_(2)", "x.zero_()", "x.copy_(y)", "x.t_()", "x.unsqueeze_(0)", "x.squeeze_()"),
    lambda p, x, d: p.pick("x.reshape(-1)", "x.view(-1)", "x.expand(2, *x.shape)", "x.T", f"x.narrow({d}, 0, 1)"),
    lambda p, x, d: advanced_subscript(p, x),
    lambda p, x, d: advanced_subscript(p, x),
    reduction,
    reduction,
    product,
    composition,
]


def generate(p):
    shape = p.shape(p.pick(0, 1, 1, 2, 2, 2, 3, 3, 4), 18)
    dtype = p.pick("torch.float32", "torch.float32", "torch.int64", p.dtype())
    define(p, "x", shape, dtype)
    broadcast = tuple(size if p.chance(0.8) else p.pick(1, 1, 1, 2) for size in shape)[p.pick(0, 0, 1) :]
    define(p, "y", broadcast, p.pick(dtype, dtype, p.dtype()))
    x = p.variables["x"]
    if p.chance(0.1):
        p.run(
            f"{advanced_subscript(p, x)} {p.pick('=', '=', '+=')} {p.pick(number(p), 'y.sum().to(x.dtype)')}; show(x)"
        )
    elif p.chance(0.04):
        p.run(f"x {p.pick(*OPERATORS)}= {p.pick('y', number(p))}; show(x)")
    else:
        p.run(f"show({p.pick(*CALLS)(p, x, p.dim(x.dim()))}, x)")
