"""Programs for the errors of views, arithmetic, joining and indexing."""

from __future__ import annotations as _annotations

from engine.error_programs.matching import (
    EXAMPLE,
    MOST_AXES,
    SOME,
    Paste,
    fixed,
    lines,
    numbers_in,
    recipe,
    spelled,
    tensor,
    ways_out,
)


def _with_size_at(axis: int, size: int, rank: int = 0) -> list[object]:
    return [size if place == axis else "n" for place in range(min(max(rank, axis + 1), MOST_AXES))]


@recipe(
    "mat1 and mat2 shapes cannot be multiplied (<n>x<n> and <n>x<n>)",
    "size mismatch, m1: [<n> x <n>], m2: [<n> x <n>]",
)
def matrix_shapes(paste: Paste, rows: int, found: int, wanted: int, columns: int) -> str:
    last_frame = paste.frames.rpartition("File ")[2]
    if "linear" not in last_frame and any(call in last_frame for call in ("matmul(", "mm(", " @ ")):
        return lines(f"a = {tensor([rows, found])}", f"b = {tensor([wanted, columns])}", "c = a @ b")
    return lines(f"layer = nn.Linear({wanted}, {columns})", f"x = {tensor([rows, found])}", "y = layer(x)")


@recipe("Expected size for first two dimensions of batch2 tensor to be: [<n>, <n>] but got: [<n>, <n>]")
def batched_product(paste: Paste, batch: int, inner: int, other_batch: int, other_inner: int) -> str:
    # Most often the keys of attention were not transposed.
    a, b = tensor([batch, other_inner, inner]), tensor([other_batch, other_inner, inner])
    return lines(f"a = {a}{EXAMPLE}", f"b = {b}{EXAMPLE}", "c = torch.bmm(a, b)")


@recipe("size mismatch, got input (<n>), mat (<n>x<n>), vec (<n>)")
def matrix_and_vector(paste: Paste, _: int, rows: int, columns: int, length: int) -> str:
    ways = ways_out("c = b @ a", f"c = a[:, :{length}] @ b" if length < columns else f"c = a @ b[:{columns}]")
    return lines(f"a = {tensor([rows, columns])}", f"b = {tensor([length])}", "c = a @ b", ways)


@recipe("inconsistent tensor size, expected tensor [<n>] and src [<n>]")
def two_vectors(paste: Paste, first: int, second: int) -> str:
    return lines(f"a = {tensor([first])}", f"b = {tensor([second])}", "c = a @ b")


@recipe("The size of tensor a (<n>) must match the size of tensor b (<n>) at non-singleton dimension <n>")
def broadcast(paste: Paste, first: int, second: int, axis: int) -> str:
    if 0 < axis < MOST_AXES and max(first, second) >= 2 * min(first, second):
        # Sizes this far apart are most often two axes that do not line up.
        a = tensor(["n"] * (axis - 1) + [second, first])
        return lines(SOME if axis > 1 else "", f"a = {a}{EXAMPLE}", f"b = {tensor([second])}{EXAMPLE}", "c = a + b")
    a, b = tensor(_with_size_at(axis, first)), tensor(_with_size_at(axis, second))
    return lines(SOME if axis else "", f"a = {a}", f"b = {b}", "c = a + b")


@recipe("output with shape [<ns>] doesn't match the broadcast shape [<ns>]")
def broadcast_in_place(paste: Paste, written: list[int], whole: list[int]) -> str:
    return lines(f"a = {tensor(written)}", f"b = {tensor(whole)}", "a += b", ways_out("a = a + b"))


@recipe("Target sizes: [<ns>]. Tensor sizes: [<ns>]")
def expand(paste: Paste, target: list[int], given: list[int]) -> str:
    if "] =" in paste.frames.rpartition("File ")[2] and -1 not in target and given[:1] != [1]:
        return lines(f"x = {tensor(target, 'zeros')}", f"values = {tensor(given)}", "x[:] = values")
    ways = ways_out(f"y = x[..., None].expand({spelled(target)})", f"y = x[..., :1].expand({spelled(target)})")
    return lines(f"x = {tensor(given)}", f"y = x.expand({spelled(target)})", ways)


@recipe("Tensor{[<ns>]}, size=[<ns>]): the number of sizes provided")
def expand_to_fewer_axes(paste: Paste, given: list[int], target: list[int]) -> str:
    kept = [-1] * (len(given) - len(target))
    ways = ways_out(*[f"y = x.expand({spelled(sizes)})" for sizes in (kept + target, target + kept)])
    return lines(f"x = {tensor(given)}", f"y = x.expand({spelled(target) or '()'})", ways)


@recipe("shape '[<ns>]' is invalid for input of size <n>")
def invalid_shape(paste: Paste, wanted: list[int], count: int) -> str:
    batch = wanted[0] if len(wanted) > 1 and wanted[0] > 1 and count % wanted[0] == 0 else 0
    given = [batch, count // batch] if batch else [count]
    return lines(f"x = {tensor(given)}{EXAMPLE}", f"y = x.view({spelled(wanted) or '()'})")


def _sizes_in_view_call(frames: str) -> list[int]:
    """Empty unless each of them is written as a number."""
    _, call, rest = frames.rpartition(".view(")
    written = rest.partition(")")[0]
    sizes = numbers_in("".join(written.split()).lstrip("(["))
    return sizes if call and len(sizes) == written.count(",") + 1 and min(sizes) > 0 else []


@recipe("view size is not compatible with input tensor's size and stride")
def view_after_transpose(paste: Paste) -> str:
    wanted = _sizes_in_view_call(paste.frames)
    width = wanted[-1] if len(wanted) > 1 and wanted[-2] > 1 else 1
    # Joining the heads of attention is where most people meet it.
    parts = [part for part in (64, 32, 16, 8, 4, 2, 3, 5, 7) if width % part == 0 and width > part]
    if not parts:
        return lines("x = torch.arange(6).view(2, 3)" + EXAMPLE, "y = x.transpose(0, 1)", "z = y.view(-1)")
    heads = [*wanted[:-2], width // parts[0], wanted[-2], parts[0]]
    swap = f"{len(wanted) - 2}, {len(wanted) - 1}"
    return lines(f"x = {tensor(heads)}{EXAMPLE}", f"y = x.transpose({swap})", f"z = y.view({spelled(wanted)})")


def _list_with_b_at(place: int) -> str:
    return "[a, b]" if place == 1 else f"[a] * {place} + [b]"


@recipe("stack expects each tensor to be equal size, but got [<ns>] at entry 0 and [<ns>] at entry <n>")
def stack(paste: Paste, first: list[int], other: list[int], place: int) -> str:
    return lines(f"a = {tensor(first)}", f"b = {tensor(other)}", f"batch = torch.stack({_list_with_b_at(place)})")


@recipe("must match except in dimension <n>. Expected size <n> but got size <n> for tensor number <n>")
def cat(paste: Paste, along: int, first: int, other: int, place: int, axis: int = -1) -> str:
    mark = EXAMPLE if axis < 0 else ""  # The message does not say on which axis they differ.
    if mark and along == 1 and abs(first - other) == 1 and min(first, other) > 4:
        # Most often a skip connection meets an image whose odd size was halved and doubled.
        a, b = [tensor(["n", "n", size, size]) for size in (first, other)]
    else:
        axis = axis if axis >= 0 else 0 if along else 1
        a, b = [tensor(_with_size_at(axis, size, along + 1)) for size in (first, other)]
    return lines(SOME, f"a = {a}{mark}", f"b = {b}{mark}", f"c = torch.cat({_list_with_b_at(place)}, dim={along})")


@recipe("must match except in dimension <n>. Got <n> and <n> in dimension <n>")
def cat_in_old_words(paste: Paste, along: int, first: int, other: int, axis: int) -> str:
    return cat(paste, along, first, other, 1, axis)


@recipe("Tensors must have same number of dimensions: got <n> and <n>")
def cat_ranks(paste: Paste, first: int, other: int) -> str:
    a, b = [tensor(["n"] * min(rank, MOST_AXES)) for rank in (first, other)]
    return lines(SOME, f"a = {a}", f"b = {b}", "c = torch.cat([a, b])")


@recipe("Dimension out of range (expected to be in range of [<n>, <n>], but got <n>)")
def dimension(paste: Paste, least: int, most: int, given: int) -> str:
    return lines(SOME, f"x = {tensor(['n'] * min(most + 1, MOST_AXES))}", f"y = x.softmax(dim={given})")


@recipe("index <n> is out of bounds for dimension <n> with size <n>")
def position(paste: Paste, given: int, axis: int, size: int) -> str:
    start = lines(SOME if axis else "", f"x = {tensor(_with_size_at(axis, size))}")
    before = min(axis, MOST_AXES)
    if "RuntimeError:" in paste.squeezed:
        index = "[" * before + f"[0, {given}]" + "]" * before
        ways = ways_out(f"y = x.gather({axis}, index.clamp(0, {size - 1}))")
        return lines(start, f"index = torch.tensor({index}){EXAMPLE}", f"y = x.gather({axis}, index)", ways)
    return lines(start, f"y = x[{':, ' * before}{given}]")


@recipe("too many indices for tensor of dimension <n>")
def too_many_indices(paste: Paste, rank: int) -> str:
    rank = min(rank, MOST_AXES)
    return lines(SOME, f"x = {tensor(['n'] * rank)}", f"y = x[{':, ' * rank}0]")


@recipe("shape of the mask [<ns>] at index <n> does not match the shape of the indexed tensor [<ns>] at index <n>")
def mask(paste: Paste, given: list[int], own_axis: int, sizes: list[int], axis: int) -> str:
    skipped = ":, " * min(axis - own_axis, MOST_AXES)
    start = lines(f"x = {tensor(sizes)}", f"mask = torch.ones({spelled(given)}, dtype=torch.bool)")
    return lines(start, f"y = x[{skipped}mask]", ways_out("y = x[:, mask]", "y = x[..., mask]", "y = x[mask.t()]"))


fixed(
    lines("x = torch.zeros(1, 3)" + EXAMPLE, "y = x.expand(2, 3)", "y += 1"),
    "more than one element of the written-to tensor refers to a single memory location",
)


@recipe("value tensor of shape [<ns>] cannot be broadcast to indexing result of shape [<n>, <ns>]")
def chosen_rows(paste: Paste, given: list[int], rows: int, rest: list[int]) -> str:
    start = f"x = {tensor([rows, *rest], 'zeros')}{EXAMPLE}"
    return lines(start, f"values = {tensor(given)}", f"x[torch.arange({rows})] = values")


@recipe("value tensor of shape [<ns>] cannot be broadcast to indexing result of shape [<n>]")
def chosen_cells(paste: Paste, given: list[int], count: int) -> str:
    return chosen_rows(paste, given, count, [])


@recipe("input.dim() = <n> is not equal to len(dims) = <n>")
def permute(paste: Paste, rank: int, count: int) -> str:
    order = spelled(range(min(count, MOST_AXES))[::-1])
    return lines(SOME, f"x = {tensor(['n'] * min(rank, MOST_AXES))}", f"y = x.permute({order})")


fixed(
    lines("x = torch.randn(2, 3)" + EXAMPLE, "index = torch.tensor([2, 0])" + EXAMPLE, "y = x.gather(1, index)"),
    "Index tensor must have the same number of dimensions as input tensor",
)
