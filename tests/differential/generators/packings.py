"""The six functions of torch.nn.utils.rnn, with all their arguments."""


def options(p, **choices):
    """Each keyword with one of its values, or left at its default."""
    return "".join(f", {name}={p.pick(*values)}" for name, values in choices.items() if p.chance(0.5))


PADDING_VALUES = [0, -1, 9.5, 300, "float('-inf')", True]


def lengths_of(p, enforce_sorted):
    # The sort stops being stable above 16 sequences.
    batch = p.between(17, 40) if p.chance(0.2) else p.between(1, 6)
    lengths = [p.between(1, 3 if batch > 16 else 5) for _ in range(batch)]
    if enforce_sorted and p.chance(0.9):
        lengths.sort(reverse=True)
    return lengths


def damaged(p, lengths):
    at = p.between(0, len(lengths) - 1)
    replacement = p.pick([], [0], [-1], [max(lengths) + 2], [1, 1], [lengths[at] + 0.5])
    return lengths[:at] + replacement + lengths[at + 1 :]


def spelled_lengths(p, lengths):
    if p.chance(0.02):
        return p.pick(f"[{lengths}]", "2")
    return p.pick(f"{lengths}", f"{tuple(lengths)}", f"torch.tensor({lengths})", f"torch.tensor({lengths}).int()")


def trailing_sizes(p):
    return p.shape(p.pick(0, 0, 0, 1, 1, 2), 4)


def define_sequences(p, lengths):
    dtype, trailing = p.dtype(), trailing_sizes(p)
    items = []
    for number, length in enumerate(lengths):
        odd = p.chance(0.15 / len(lengths))
        shape = (p.pick(0, length), *p.pick(trailing, trailing_sizes(p))) if odd else (length, *trailing)
        items.append(p.counting(shape, p.dtype() if odd else dtype, first=3 * number))
    p.run(f"items = [{', '.join(items)}]")


def unpack(p):
    if p.chance(0.3):
        p.run("show(rnn.unpack_sequence(packed), packed.data)")
        return
    arguments = options(p, batch_first=[True, False], padding_value=PADDING_VALUES, total_length=[None, 0, 2, 5, 7])
    p.run(f"show(rnn.pad_packed_sequence(packed{arguments}), packed.data)")


def pack_padded(p):
    enforce_sorted, batch_first = p.chance(0.4), p.chance(0.5)
    lengths = lengths_of(p, enforce_sorted)
    axes = (max(lengths) + p.pick(0, 0, 1), len(lengths))
    transposed = p.chance(0.3)
    shape = (*(axes[::-1] if batch_first != transposed else axes), *trailing_sizes(p))
    p.run(f"x = {p.counting(shape, p.dtype())}{'.transpose(0, 1)' * transposed}")
    given = spelled_lengths(p, damaged(p, lengths) if p.chance(0.2) else lengths)
    flags = p.pick("{}, {}", "batch_first={}, enforce_sorted={}").format(batch_first != p.chance(0.04), enforce_sorted)
    if p.run(f"packed = rnn.pack_padded_sequence(x, {given}, {flags}); show(packed, x)"):
        unpack(p)


def pack_ragged(p):
    enforce_sorted = p.chance(0.4)
    define_sequences(p, lengths_of(p, enforce_sorted))
    if p.run(f"packed = rnn.pack_sequence(items, enforce_sorted={enforce_sorted}); print(packed)"):
        unpack(p)


def pad_ragged(p):
    lengths, batch_first = lengths_of(p, False)[:8], p.chance(0.5)
    define_sequences(p, lengths)
    arguments = options(p, padding_value=PADDING_VALUES, padding_side=["'left'", "'right'"] * 5 + ["'both'"])
    if p.run(f"padded = show(rnn.pad_sequence(items, batch_first={batch_first}{arguments}), items[0])"):
        given = damaged(p, lengths) if p.chance(0.2) else lengths
        p.run(f"show(rnn.unpad_sequence(padded, torch.tensor({given}), {batch_first}), padded)")
        p.run("show(padded)")


def generate(p):
    p.pick(pack_padded, pack_padded, pack_ragged, pad_ragged)(p)
