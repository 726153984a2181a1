"""Programs for the errors of single calls: their ranks, counts and kinds of argument."""

from __future__ import annotations as _annotations

from engine.error_programs.matching import (
    EXAMPLE,
    MOST_AXES,
    SOME,
    Paste,
    fixed,
    lines,
    recipe,
    spelled,
    tensor,
    ways_out,
)


def _on_example(sizes: list[int], *statements: str) -> str:
    return lines(f"x = {tensor(sizes)}{EXAMPLE}", *statements)


def _product(first: list[int], second: list[int], function: str) -> str:
    call = f"c = torch.{function}(a, b)"
    return lines(f"a = {tensor(first)}{EXAMPLE}", f"b = {tensor(second)}{EXAMPLE}", call, ways_out("c = a @ b"))


fixed(_product([2, 3, 4], [4, 2], "mm"), "self must be a matrix")
fixed(_product([3, 4], [2, 4, 2], "mm"), "mat2 must be a matrix")
fixed(_product([3, 4], [2, 4, 2], "bmm"), "batch1 must be a 3D tensor")
fixed(_product([2, 3, 4], [4, 2], "bmm"), "batch2 must be a 3D tensor")
fixed(
    _on_example([4, 6], "y = x.view(-1, -1)", ways_out("y = x.view(x.size(0), -1)")),
    "only one dimension can be inferred",
)
fixed(_on_example([3], "y = x.sum()[0]", ways_out("y = x.sum().item()")), "invalid index of a 0-dim tensor")
fixed(
    _on_example([3], "y = torch.cat([x.sum(), x.mean()])", ways_out("y = torch.stack([x.sum(), x.mean()])")),
    "(at position 0) cannot be concatenated",
)
fixed(_on_example([2, 3], "y = x.topk(4)", ways_out("y = x.topk(min(4, x.size(-1)))")), "selected index k out of range")
fixed(
    _on_example([2, 3], "y = x.repeat(2)", ways_out("y = x.repeat(2, 1)", "y = x.repeat(1, 2)")),
    "repeat dims can not be smaller than number of dimensions",
)
fixed(
    _on_example([3], "y = bool(x > 0)", ways_out("y = (x > 0).any()", "y = (x > 0).all()")),
    "Boolean value of Tensor with more than one value is ambiguous",
)
fixed(
    _on_example([2, 3], "y = torch.tensor([x[0], x[1]])", ways_out("y = torch.stack([x[0], x[1]])")),
    "only one element tensors can be converted to Python",
)
fixed(
    _on_example([3, 2], "index = torch.tensor([0.0, 2.0])" + EXAMPLE, "y = x[index]", ways_out("y = x[index.long()]")),
    "tensors used as indices must be long",
)
fixed(
    lines(
        "labels = torch.tensor([1, 3, 2])" + EXAMPLE,
        "y = F.one_hot(labels, num_classes=3)",
        ways_out("y = F.one_hot(labels - 1, num_classes=3)", "y = F.one_hot(labels, num_classes=4)"),
    ),
    "Class values must be smaller than num_classes",
)
fixed(
    _on_example(
        [4, 3],
        "index = torch.tensor([[0, 1], [2, 3]])" + EXAMPLE,
        "y = x.index_select(0, index)",
        ways_out("y = x[index]", "y = x.index_select(0, index.flatten())"),
    ),
    "Index is supposed to be a vector",
)
fixed(
    _on_example(
        [3, 4], "z = torch.view_as_complex(x)", ways_out("z = torch.view_as_complex(x.unflatten(-1, (-1, 2)))")
    ),
    "Tensor must have a last dimension of size 2",
)


@recipe("mean(): could not infer output dtype. Input dtype must be either a floating point or complex dtype. Got:")
def mean_of_whole_numbers(paste: Paste) -> str:
    names = [name for name in ("Long", "Bool", "Int", "Byte") if "Got:" + name in paste.squeezed]
    if not names:
        return ""
    start = f"x = torch.tensor([1, 0, 1]).{names[0].lower()}(){EXAMPLE}"
    return lines(start, "y = x.mean()", ways_out("y = x.float().mean()"))


@recipe(
    "Expected index [<ns>] to be no larger than self [<ns>] apart from dimension <n> "
    "and to be no larger size than src [<ns>]"
)
def scatter(paste: Paste, index: list[int], sizes: list[int], axis: int, given: list[int]) -> str:
    return lines(
        f"x = {tensor(sizes, 'zeros')}",
        f"index = torch.zeros({spelled(index)}, dtype=torch.long)",
        f"values = {tensor(given)}",
        f"y = x.scatter({axis}, index, values)",
        ways_out(f"y = x.scatter({axis}, index, values.expand_as(index))"),
    )


@recipe("cannot reshape tensor of 0 elements into shape [<ns>]")
def no_elements(paste: Paste, wanted: list[int]) -> str:
    return _on_example([0, 3], f"y = x.view({spelled(wanted)})", ways_out("y = x.flatten(1)"))


@recipe("2 dimensions, but self is <n>D")
def plain_transpose(paste: Paste, rank: int) -> str:
    return lines(SOME, f"x = {tensor(['n'] * min(rank, MOST_AXES))}", "y = x.t()", ways_out("y = x.transpose(-2, -1)"))


@recipe("a Tensor with <n> elements cannot be converted to Scalar")
def item(paste: Paste, count: int) -> str:
    return lines(f"x = {tensor([count])}", "y = x.item()", ways_out("y = x.tolist()", "y = x.mean().item()"))


@recipe("to sum exactly to <n> (input tensor's size at dimension <n>), but got split_sizes=[<ns>]")
def split(paste: Paste, size: int, axis: int, parts: list[int]) -> str:
    sizes = ["n"] * min(axis, MOST_AXES) + [size]
    ways = ways_out(f"parts = x.split({[*parts[:-1], size - sum(parts[:-1])]}, dim={axis})")
    return lines(SOME if axis > 0 else "", f"x = {tensor(sizes)}", f"parts = x.split({parts}, dim={axis})", ways)


@recipe("Provided sizes [<ns>] don't multiply up to the size of dim <n> (<n>)")
def unflatten(paste: Paste, parts: list[int], axis: int, size: int) -> str:
    sizes = ["n"] * min(axis, MOST_AXES) + [size]
    ways = ways_out(*[f"y = x.unflatten({axis}, {each})" for each in ([*parts[:-1], -1], [-1, *parts[1:]])])
    return lines(SOME if axis > 0 else "", f"x = {tensor(sizes)}", f"y = x.unflatten({axis}, {parts})", ways)


@recipe("indexing tensors could not be broadcast together with shapes [<ns>], [<ns>]")
def two_indices(paste: Paste, first: list[int], second: list[int]) -> str:
    rows, columns = [f"torch.zeros({spelled(sizes)}, dtype=torch.long)" for sizes in (first, second)]
    return _on_example(
        [2, 3],
        f"rows = {rows}",
        f"columns = {columns}",
        "y = x[rows, columns]",
        ways_out("y = x[rows[..., None], columns]"),
    )


@recipe("expected index [<ns>] to be <word> than self [<ns>] apart from dimension <n>")
def gather(paste: Paste, index: list[int], _: str, sizes: list[int], axis: int) -> str:
    chosen = f"index = torch.zeros({spelled(index)}, dtype=torch.long)"
    return lines(f"x = {tensor(sizes)}", chosen, f"y = x.gather({axis}, index)")


@recipe("subscript <word> has size <n> for operand 1 which does not broadcast with previously seen size <n>")
def einsum_size(paste: Paste, letter: str, second: int, first: int) -> str:
    if len(letter) != 1 or not letter.isalpha():
        return ""
    row, column = [each for each in "ijk" if each != letter][:2]
    call = f'c = torch.einsum("{row}{letter},{letter}{column}->{row}{column}", a, b)'
    return lines(SOME, f"a = {tensor(['n', first])}", f"b = {tensor([second, 'n'])}", call)


@recipe("subscripts in the equation (<n>) does not match the number of dimensions (<n>) for operand <n>")
def einsum_rank(paste: Paste, letters: int, rank: int, place: int) -> str:
    if max(letters, rank, place) > MOST_AXES:
        return ""
    named = "abcdefghijklmnop"[:letters]
    call = f'y = torch.einsum("{",".join([named] * (place + 1))}->", {"right, " * place}x)'
    right = f"right = {tensor(['n'] * letters)}" if place else ""
    return lines(SOME, right, f"x = {tensor(['n'] * rank)}", call)


@recipe("'torch.return_types.<word>' object has no attribute '<word>'")
def values_and_indices(paste: Paste, op: str, name: str) -> str:
    calls = {"max": "max(dim=1)", "min": "min(dim=1)", "topk": "topk(2)", "sort": "sort()"}
    if op not in calls or not name.isidentifier():
        return ""
    ways = ways_out(*[f"y = x.{calls[op]}.{part}.{name}" for part in ("values", "indices")])
    return _on_example([2, 3], f"y = x.{calls[op]}.{name}", ways)
