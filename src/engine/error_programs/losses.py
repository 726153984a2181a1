"""Programs for targets that do not fit their loss."""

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


def _class_loss(scores: list[object], target: list[int] | list[object], dtype: str = "long") -> str:
    return lines(
        "classes = 3" + EXAMPLE,
        f"logits = {tensor(scores)}",
        f"target = torch.zeros({spelled(target) or '()'}, dtype=torch.{dtype})",
        "loss = F.cross_entropy(logits, target)",
    )


@recipe("Expected input batch_size (<n>) to match target batch_size (<n>)")
def batch_sizes(paste: Paste, scores: int, targets: int) -> str:
    # A whole multiple is most often a score for each time step, where the targets are for whole sequences.
    if 0 < targets < scores and scores % targets == 0:
        way = f"loss = F.cross_entropy(logits.view({targets}, -1, classes)[:, -1], target)"
    else:
        way = f"loss = F.cross_entropy(logits[:{min(scores, targets)}], target[:{min(scores, targets)}])"
    return lines(_class_loss([scores, "classes"], [targets] if targets else []), ways_out(way))


@recipe("Expected target size [<ns>], got [<ns>]", "Expected target size (<ns>), got torch.Size([<ns>])")
def target_size(paste: Paste, wanted: list[int], given: list[int]) -> str:
    # Most often the scores have their classes last, and time where the loss looks for them.
    code = _class_loss([wanted[0], "second", *wanted[1:]], given)
    return code.replace("classes = 3", f"second = {given[1] if len(given) > 1 else 3}")


@recipe("(3D tensors) but got targets of dimension: <n>")
def spatial_target(paste: Paste, rank: int) -> str:
    return lines(SOME, _class_loss(["n", "classes", "n", "n"], ["n", 1, *["n"] * min(rank, MOST_AXES)][:rank]))


fixed(lines(SOME, _class_loss(["n", "classes"], ["n", 1])), "1D target tensor expected, multi-target not supported")
fixed(
    lines(SOME, _class_loss(["n", "classes"], ["n"], "float")),
    "expected target dtype to be Long or Byte, but got Float",
    "expected scalar type Long but found Float",
)


@recipe("Target <n> is out of bounds")
def class_range(paste: Paste, stray: int) -> str:
    return lines(
        f"logits = {tensor([2, stray if stray > 1 else 1 if stray == 1 else 3])}{EXAMPLE}",
        f"target = torch.tensor([{1 if stray > 1 else 0}, {stray}]){EXAMPLE}",
        "loss = F.cross_entropy(logits, target)",
    )


@recipe("Target size (torch.Size([<ns>])) must be the same as input size (torch.Size([<ns>]))")
def binary_logits(paste: Paste, target: list[int], scores: list[int]) -> str:
    loss = "loss = F.binary_cross_entropy_with_logits(logits, target)"
    return lines(f"logits = {tensor(scores)}", f"target = {tensor(target, 'zeros')}", loss)


@recipe("target size (torch.Size([<ns>])) that is different to the input size (torch.Size([<ns>])) is deprecated")
def binary(paste: Paste, target: list[int], chances: list[int]) -> str:
    loss = "loss = F.binary_cross_entropy(chances, target)"
    return lines(f"chances = {tensor(chances, 'rand')}", f"target = {tensor(target, 'zeros')}", loss)


@recipe("size mismatch (got input: [<ns>] , target: [<ns>]")
def spatial_sizes(paste: Paste, scores: list[int], target: list[int]) -> str:
    way = f"loss = F.cross_entropy(F.interpolate(logits, size={tuple(target[1:])}), target)"
    return lines(_class_loss([*scores], target).partition("\n")[2], ways_out(way))


@recipe("Found dtype <word> but expected Float")
def target_dtype(paste: Paste, name: str) -> str:
    if name not in ("Long", "Double", "Int"):
        return ""
    target = f"target = torch.tensor([0, 1, 1]).{name.lower()}(){EXAMPLE}"
    loss = "loss = F.binary_cross_entropy(chances, target{})"
    return lines("chances = torch.rand(3)" + EXAMPLE, target, loss.format(""), ways_out(loss.format(".float()")))
