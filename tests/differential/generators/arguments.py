"""Calls with arguments of the wrong type, count or name, for the TypeErrors of PyTorch's argument parser."""

from program import words

METHODS = words("""
    view reshape transpose permute movedim flatten squeeze unsqueeze expand select unfold diagonal t contiguous size
    stride sum mean max argmax repeat flip chunk unbind gather index_select topk sort view_as expand_as
""")
FUNCTIONS = words("reshape transpose permute squeeze unsqueeze flatten t cat stack sum zeros ones randint arange")
VALUES = ["0", "1", "1", "-1", "2.0", "(2, 3)", "[1, 0]", "(1.0, 2)", "[2, 3.0]", "None", "'a'", "x", "[x, x]"]
KEYWORDS = ["dim", "axis", "shape", "size", "dims", "keepdim", "dim0"]


def generate(p):
    p.run("torch.manual_seed(0); x = torch.arange(6.0).view(2, 3)")
    arguments = [p.pick(*VALUES) for _ in range(p.pick(0, 1, 1, 1, 2, 2, 3))]
    if p.chance(0.25):
        arguments.append(f"{p.pick(*KEYWORDS)}={p.pick(*VALUES)}")
    if p.chance(0.7):
        p.run(f"show(x.{p.pick(*METHODS)}({', '.join(arguments)}))")
    else:
        p.run(f"show(torch.{p.pick(*FUNCTIONS)}({', '.join(['x'] * p.chance(0.6) + arguments)}))")
