"""Elementwise ops, reductions, sorts and products: dtypes, result strides, values and errors."""

from operands import broadcastable, number, operand, shuffled, some_dims
from program import size_at

UNARY = [
    "neg",
    "abs",
    "sign",
    "square",
    "floor",
    "ceil",
    "round",
    "trunc",
    "frac",
    "relu",
    "reciprocal",
    "sqrt",
    "rsqrt",
    "exp",
    "expm1",
    "log",
    "log2",
    "log1p",
    "sin",
    "cos",
    "tanh",
    "atan",
    "erf",
    "sigmoid",
    "deg2rad",
    "logical_not",
    "isnan",
    "isinf",
    "isfinite",
    "signbit",
    "bitwise_not",
    "nan_to_num",
]
ACTIVATIONS = [
    "gelu",
    "silu",
    "mish",
    "selu",
    "elu",
    "softplus",
    "leaky_relu",
    "hardtanh",
    "hardsigmoid",
    "hardswish",
    "logsigmoid",
    "glu",
]
OPERATORS = ["+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>"]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
BINARY = [
    "maximum",
    "minimum",
    "fmod",
    "atan2",
    "hypot",
    "logaddexp",
    "logical_and",
    "logical_or",
    "logical_xor",
    "isclose",
    "equal",
    "allclose",
]


def unary(p, _x):
    return p.pick(f"x.{p.pick(*UNARY)}()", f"x.{p.pick(*UNARY)}()", f"F.{p.pick(*ACTIVATIONS)}(x)")


def binary(p, x):
    operand(p, "y", broadcastable(p, x.shape), p.pick(str(x.dtype), p.dtype()))
    left, right = shuffled(p, ["x", p.pick("y", "y", f"({number(p)})")])
    return p.pick(
        f"{left} {p.pick(*OPERATORS)} {right}",
        f"{left} {p.pick(*OPERATORS, *COMPARISONS)} {right}",
        f"x.{p.pick(*BINARY)}(y)",
        f"x.{p.pick('add', 'sub', 'mul', 'div', 'floor_divide', 'pow', 'lt')}_({p.pick('y', number(p))})",
        p.pick(f"x.{p.pick('add', 'sub')}(y, alpha={number(p)})", "x.div(y, rounding_mode='trunc')", "x.lerp(y, 0.25)"),
    )


def choice(p, x):
    operand(p, "y", broadcastable(p, x.shape), p.pick(str(x.dtype), p.dtype()))
    operand(p, "m", broadcastable(p, x.shape), "torch.bool")
    return p.pick(
        f"torch.where(m, x, {p.pick('y', number(p))})",
        f"x.masked_fill{p.pick('', '_')}(m, {number(p)})",
        f"x.clamp({p.pick(None, number(p))}, {p.pick(None, number(p))})",
        f"x.clamp({p.pick('y', 'None, y', 'y, y + 1')})",
    )


def reduction(p, x):
    dim, dims, keep = p.dim(x.dim()), some_dims(p, x.dim()), f"keepdim={p.chance(0.4)}"
    return p.pick(
        f"x.{p.pick('sum', 'mean', 'prod', 'max', 'min', 'argmax', 'any', 'all', 'std', 'var', 'norm', 'median')}()",
        f"x.{p.pick('sum', 'mean', 'amax', 'amin', 'any', 'all', 'std', 'var', 'logsumexp')}({dims}, {keep})",
        f"tuple(x.{p.pick('max', 'min', 'median')}({dim}, {keep}))",
        f"x.{p.pick('argmax', 'argmin', 'prod')}({dim}, {keep})",
        f"x.{p.pick('cumsum', 'cumprod', 'softmax', 'log_softmax', 'count_nonzero')}({dim})",
        p.pick(f"x.norm({p.pick(0, 1, 2, 3, 'torch.inf')}, {dim}, {keep})", f"tuple(x.cummax({dim}))", "x.nonzero()"),
    )


def ordering(p, x):
    if p.chance(0.4):  # Long enough for the unstable sorts to show.
        x = operand(p, "x", p.pick((), (2,)) + (p.between(17, 140),), p.pick("torch.int64", "torch.float32"))
    dim = p.dim(x.dim())
    k = p.pick(1, 2, p.between(0, size_at(x, dim) + 1))
    return p.pick(
        f"tuple(x.sort(dim={dim}, descending={p.chance(0.5)}, stable={p.chance(0.3)}))",
        f"tuple(x.topk({k}, {dim}, {p.chance(0.6)}, {p.chance(0.8)}))",
        f"tuple(x.kthvalue({k}, {dim}))",
        f"x.unique{p.pick('', '_consecutive')}(return_inverse=True, return_counts=True, dim={p.pick(None, dim)})",
        p.pick("x.flatten().abs().bincount()", "torch.searchsorted(torch.arange(-2, 5), x.contiguous())"),
    )


def product(p, x):
    depth = size_at(x, -1) + p.chance(0.05)
    shape = p.pick((depth,), (depth, p.between(1, 3)), broadcastable(p, x.shape[:-2]) + (depth, p.between(1, 3)))
    operand(p, "y", shape, p.dtype() if p.chance(0.05) else str(x.dtype))
    return p.pick("x @ y", "x @ y", "x @ y", f"torch.{p.pick('mm', 'bmm', 'mv', 'dot', 'outer')}(x, y)")


def einsum(p, _x):
    sizes = {letter: p.between(1, 3) for letter in "ijkl."}
    terms = ["".join(p.random.choices("ijkl", k=p.between(0, 3))) + p.pick("", "", ".") for _ in range(p.between(1, 3))]
    for name, term in zip("xyz", terms, strict=False):
        operand(p, name, tuple(sizes[letter] for letter in term), "torch.float32")
    output = "".join(shuffled(p, [letter for letter in sorted(set("".join(terms))) if p.chance(0.6)]))
    equation = (",".join(terms) + p.pick("", "->" + output, "->" + output)).replace(".", "...")
    return f"torch.einsum('{equation}', {', '.join('xyz'[: len(terms)])})"


def generate(p):
    for _ in range(3):
        x = operand(p, "x", p.shape(p.pick(0, 1, 1, 2, 2, 2, 3, 3, 4), 24), p.pick(p.dtype(), "torch.float32"))
        family = p.pick(unary, binary, binary, binary, choice, reduction, reduction, ordering, product, einsum)
        p.run(f"show({family(p, x)}, x)")
