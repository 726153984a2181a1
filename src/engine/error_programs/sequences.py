"""Programs for the errors of recurrent layers and packing."""

from __future__ import annotations as _annotations

from engine.error_programs.matching import (
    EXAMPLE,
    MOST_AXES,
    SOME,
    Paste,
    fixed,
    layer_call,
    lines,
    recipe,
    tensor,
    ways_out,
)

# Recurrent layers.


def _with_state(kind: str, settings: str, given: list[object], states: list[list[int]] | list[list[object]]) -> str:
    names = ["h0", "c0"][: len(states)]
    return lines(
        f"layer = nn.{kind}({settings})",
        f"x = {tensor(given)}",
        *[f"{name} = {tensor(sizes, 'zeros')}" for name, sizes in zip(names, states)],
        f"y = layer(x, {'h0' if len(states) == 1 else '(h0, c0)'})",
    )


@recipe("must be equal to input_size. Expected <n>, got <n>")
def input_size(paste: Paste, wanted: int, found: int) -> str:
    return lines(SOME, layer_call(f"LSTM({wanted}, n)", ["n", "n", found]))


@recipe(
    "Expected hidden<word>size (<n>, <n>, <n>), got [<ns>]",
    "Expected hidden<word>size (<n>, <n>, <n>), got (<ns>)",
)
def hidden_size(paste: Paste, which: str, layers: int, batch: int, width: int, given: list[int]) -> str:
    # Most often the state has the true batch size, and the layer took the time axis for the batch.
    steps = given[1] if given[::2] == [layers, width] else 2
    states = {"": [given], "[0]": [given, given]}.get(which, [[layers, batch, width], given])
    settings = f"features, {width}" + (f", num_layers={layers}" if layers > 1 else "")
    call = _with_state("LSTM" if which else "GRU", settings, ["rows", batch, "features"], states)
    return lines(f"rows, features = {steps}, 3{EXAMPLE}", call)


@recipe("batched <n>-D input, hx <word> also be <n>-D but got <word>tensor")
def state_rank(paste: Paste, rank: int, subject: str, _: int, found: str) -> str:
    ranks = [int(letter) for letter in found if letter.isdigit()][:2]
    states: list[list[object]] = [[1, *["n"] * (each - 1)] if each > 2 else ["n"] * each for each in ranks]
    return lines(SOME, _with_state("LSTM" if "cx" in subject else "GRU", "n, n", ["n"] * min(rank, 3), states))


@recipe(*[f"{kind}: Expected input to be 2D or 3D, got <n>D" for kind in ("LSTM", "GRU", "RNN")])
def recurrent_rank(paste: Paste, rank: int) -> str:
    kind = next(kind for kind in ("LSTM", "GRU", "RNN") if f"{kind}:Expected" in paste.squeezed)
    return lines(SOME, layer_call(f"{kind}(n, n)", ["n"] * min(rank, MOST_AXES)))


@recipe("input has inconsistent input_size: got <n> expected <n>")
def cell_input(paste: Paste, found: int, wanted: int) -> str:
    return lines(SOME, layer_call(f"GRUCell({wanted}, n)", ["n", found]))


@recipe("hidden0 has inconsistent hidden_size: got <n>, expected <n>")
def cell_state(paste: Paste, found: int, wanted: int) -> str:
    return lines(SOME, _with_state("GRUCell", f"n, {wanted}", ["n", "n"], [["n", found]]))


@recipe("Input batch size <n> doesn't match hidden0 batch size <n>")
def cell_batch(paste: Paste, batch: int, found: int) -> str:
    return lines(SOME, _with_state("GRUCell", "n, n", [batch, "n"], [[found, "n"]]))


# Packing.


def packing(lengths: str, rows: int = 3, steps: int = 4, features: int = 0) -> str:
    return lines(
        f"batch = {tensor([rows, steps, features] if features else [rows, steps])}{EXAMPLE}",
        f"lengths = {lengths}{EXAMPLE}",
        "packed = pack_padded_sequence(batch, lengths, batch_first=True)",
    )


fixed(packing("[2, 4, 3]"), "array must be sorted in decreasing order")
fixed(packing("[4, 2, 0]"), "Length of all samples has to be greater than 0")
fixed(
    lines(packing("[4, 3, 1]", features=2), "layer = nn.Linear(2, 2)", "y = layer(packed)"),
    "argument 'input' (position 1) must be Tensor, not PackedSequence",
)


@recipe("to be equal to batch_size, but got <n> (batch_size=<n>)")
def length_count(paste: Paste, count: int, batch: int) -> str:
    # Most often batch_first was left out, so that the time axis was counted.
    return lines(
        f"batch = {tensor([count, batch])}{EXAMPLE}",
        f"lengths = [{batch}] * {count}{EXAMPLE}",
        "packed = pack_padded_sequence(batch, lengths)",
    )


@recipe("but got total_length=<n> and max sequence length being <n>")
def total_length(paste: Paste, total: int, longest: int) -> str:
    unpacking = f"padded, _ = pad_packed_sequence(packed, batch_first=True, total_length={total})"
    return lines(packing(f"[{longest}, 1]", 2, longest), unpacking)


@recipe("'PackedSequence' object has no attribute '<word>'")
def packed_attribute(paste: Paste, name: str) -> str:
    return lines(packing("[4, 3, 1]"), f"y = packed.{name}") if name.isidentifier() else ""


@recipe("expected sequence of length <n> at dim 1 (got <n>)")
def ragged_list(paste: Paste, first: int, other: int) -> str:
    return lines(f"rows = [[1] * {first}, [2] * {other}]", "batch = torch.tensor(rows)")


fixed(
    lines(
        packing("torch.tensor([[4], [3], [1]])"),
        ways_out("packed = pack_padded_sequence(batch, lengths.flatten(), batch_first=True)"),
    ),
    "argument should be a 1D CPU int64 tensor, but got 2D cpu",
)
fixed(
    lines(
        "rows = [[1, 2, 3], [4, 5]]" + EXAMPLE,
        "batch = torch.utils.data.default_collate(rows)",
        ways_out("batch = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True)"),
    ),
    "each element in list of batch should be of equal size",
)
