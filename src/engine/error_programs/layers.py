"""Programs for the errors of convolutions, normalization, embeddings and attention."""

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
    spelled,
    tensor,
    ways_out,
)

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Sequence

_DTYPES = {"double": "float64", "float": "float32", "half": "float16", "bfloat16": "bfloat16", "long": "int64"}
_DTYPES |= {"int": "int32", "byte": "uint8", "unsignedchar": "uint8"}


def _kernel(sizes: list[int]) -> str:
    return f"kernel_size={sizes[0] if len(set(sizes)) == 1 else tuple(sizes)}"


@recipe("Given groups=<n>, weight of size [<ns>], expected input[<ns>] to have <n> channels")
def channels(paste: Paste, groups: int, weight: list[int], given: list[int], wanted: int) -> str:
    settings = _kernel(weight[2:]) + (f", groups={groups}" if groups > 1 else "")
    return layer_call(f"Conv{len(weight) - 2}d({wanted}, {weight[0]}, {settings})", given)


@recipe("Given transposed=1, weight of size [<ns>], expected input[<ns>] to have <n> channels")
def transposed_channels(paste: Paste, weight: list[int], given: list[int], wanted: int) -> str:
    return layer_call(f"ConvTranspose{len(weight) - 2}d({wanted}, {weight[1]}, {_kernel(weight[2:])})", given)


@recipe("(batched) input to conv<n>d, but got input of size: [<ns>]")
def convolution_rank(paste: Paste, rank: int, given: list[int]) -> str:
    inputs = given[-rank - 1] if len(given) > rank else 1
    return layer_call(f"Conv{rank}d({inputs}, 2, kernel_size=1){EXAMPLE}", given)


@recipe("Calculated padded input size per channel: (<ns>). Kernel size: (<ns>)")
def kernel_size(paste: Paste, given: list[int], kernel: list[int]) -> str:
    return lines(SOME, layer_call(f"Conv{len(kernel)}d(n, n, {_kernel(kernel)})", ["n", "n", *given]))


@recipe("running_mean should contain <n> elements not <n>")
def batch_norm(paste: Paste, found: int, wanted: int) -> str:
    return lines(SOME, layer_call(f"BatchNorm1d({wanted})", ["n", found]))


@recipe("Expected more than 1 value per channel when training, got input size torch.Size([<n>, <ns>])")
def batch_of_one(paste: Paste, batch: int, rest: list[int]) -> str:
    return layer_call(f"BatchNorm{max(len(rest) - 1, 1)}d({rest[0]})", [batch, *rest])


@recipe("Given normalized_shape=[<ns>], expected input with shape [<word>], but got input of size[<ns>]")
def layer_norm(paste: Paste, wanted: list[int], _: str, given: list[int]) -> str:
    return layer_call(f"LayerNorm({wanted[0] if len(wanted) == 1 else wanted})", given)


@recipe("mat1 and mat2 must have the same dtype, but got <word> and Float")
def linear_dtype(paste: Paste, name: str) -> str:
    dtype = _DTYPES.get(name.lower())
    return layer_call("Linear(3, 2)" + EXAMPLE, [2, 3], f".to(torch.{dtype})") if dtype else ""


@recipe("Input type (<word>) and bias type (float) should be the same")
def convolution_dtype(paste: Paste, name: str) -> str:
    dtype = _DTYPES.get(name.lower().removeprefix("c10::"))
    return layer_call("Conv1d(3, 2, kernel_size=1)" + EXAMPLE, [2, 3, 4], f".to(torch.{dtype})") if dtype else ""


_EMBEDDING = "layer = nn.Embedding(5, 3)" + EXAMPLE
fixed(lines(_EMBEDDING, "ids = torch.tensor([1, 4, 5, 2])" + EXAMPLE, "y = layer(ids)"), "index out of range in self")
fixed(
    lines(_EMBEDDING, "ids = torch.tensor([1.0, 4.0, 2.0])" + EXAMPLE, "y = layer(ids)"),
    "Expected tensor for argument #1 'indices' to have",
)


@recipe(
    "Expected <n>-dimensional input for <n>-dimensional weight [<ns>], but got <n>-dimensional input of size [<ns>]"
)
def convolution_rank_in_old_words(paste: Paste, rank: int, _: int, weight: list[int], __: int, given: list[int]) -> str:
    # An input without a batch is allowed by now.
    return convolution_rank(paste, rank - 2, given) if len(given) != rank - 1 else ""


@recipe("expected <n>D input (got <n>D input)")
def batch_norm_rank(paste: Paste, wanted: int, rank: int) -> str:
    ways = ways_out(f"y = nn.BatchNorm{max(rank - 2, 1)}d(n)(x)")
    return lines(SOME, layer_call(f"BatchNorm{wanted - 2}d(n)", ["n"] * min(rank, MOST_AXES)), ways)


@recipe("expected 2D or 3D input (got <n>D input)")
def flat_batch_norm_rank(paste: Paste, rank: int) -> str:
    return batch_norm_rank(paste, 3, rank)


@recipe("Given input size: (<n>x<n>x<n>). Calculated output size: (<n>x<n>x<n>). Output size is too small")
def pooling(paste: Paste, planes: int, height: int, width: int, _: int, rows: int, columns: int) -> str:
    fitting = [size for size in range(2, 33) if (height // size, width // size) == (rows, columns)]
    return layer_call(f"MaxPool2d({fitting[0]}){EXAMPLE}", [planes, height, width]) if fitting else ""


def _attention(width: object, sizes: list[object], mask: str = "", mask_sizes: Sequence[object] = ()) -> str:
    return lines(
        SOME,
        f"layer = nn.MultiheadAttention({width}, num_heads=1)",
        f"x = {tensor(sizes)}",
        f"mask = torch.zeros({spelled(mask_sizes)}, dtype=torch.bool)" if mask_sizes else "",
        f"y = layer(x, x, x{f', {mask}=mask' if mask else ''})",
    )


@recipe("was expecting embedding dimension of <n>, but got <n>")
def attention_width(paste: Paste, wanted: int, found: int) -> str:
    return _attention(wanted, ["n", "n", found])


@recipe("The shape of the 2D attn_mask is torch.Size([<ns>]), but should be (<n>, <n>)")
def attention_mask(paste: Paste, given: list[int], queries: int, keys: int) -> str:
    # Most often the layer took the batch for the tokens.
    return _attention("n", [queries, given[0], "n"], "attn_mask", given) if queries == keys else ""


@recipe("Expected key_padded_mask.shape[0] to be <n>, but got <n>")
def padding_mask_rows(paste: Paste, batch: int, found: int) -> str:
    # Most often batch_first was left out, so that the layer took the tokens for the batch.
    return _attention("n", [found, batch, "n"], "key_padding_mask", [found, batch])


@recipe("Expected key_padded_mask.shape[1] to be <n>, but got <n>")
def padding_mask_columns(paste: Paste, keys: int, found: int) -> str:
    return _attention("n", [keys, "n", "n"], "key_padding_mask", ["n", found])


@recipe("divisible by num_groups, but got input of shape [<n>, <n>, <ns>] and num_groups=<n>")
def group_norm(paste: Paste, batch: int, found: int, rest: list[int], groups: int) -> str:
    return layer_call(f"GroupNorm({groups}, {max(found // groups, 1) * groups}){EXAMPLE}", [batch, found, *rest])


@recipe("got input with spatial dimensions of [<ns>] and output size of (<ns>)")
def resizing(paste: Paste, given: list[int], wanted: list[int]) -> str:
    call = f"y = F.interpolate(x, size={tuple(wanted)})"
    return lines(SOME, f"x = {tensor(['n', 'n', *given])}", call, ways_out(call.replace("(x,", "(x[None],")))


fixed(
    lines(
        "rnn = nn.LSTM(3, 2)" + EXAMPLE,
        "layer = nn.Linear(2, 2)",
        "result = rnn(torch.randn(4, 2, 3))",
        "y = layer(result)",
        ways_out("y = layer(result[0])"),
    ),
    "linear(): argument 'input' (position 1) must be Tensor, not tuple",
)
