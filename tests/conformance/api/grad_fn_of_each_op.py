# The grad_fn of each op, out of place and in place, on a tensor that is not a view.
import torch

w = torch.full((2, 2), 0.5, requires_grad=True)
other, index, mask = torch.ones(2, 2), torch.tensor([[0, 1], [1, 0]]), torch.eye(2) > 0
calls = {
    (): """neg negative abs absolute sign square floor ceil trunc fix frac round relu sigmoid reciprocal sqrt rsqrt exp
    exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh arcsin arcsinh erf erfc
    lgamma deg2rad rad2deg nan_to_num logical_not tril triu t squeeze zero uniform normal sum mean prod max min median
    var std norm trace diag diag_embed diff rot90 flipud ravel flatten""",
    (2,): "add sub mul div pow fmod remainder floor_divide clamp clamp_min clamp_max fill roll repeat_interleave tile",
    (other,): """add sub subtract mul multiply div divide true_divide pow fmod remainder atan2 hypot clamp clamp_min
    clamp_max maximum minimum logaddexp copy mm matmul""",
    (0,): "squeeze unsqueeze cumsum cumprod softmax log_softmax logsumexp amax amin sum mean prod var flip",
    (0, 1): "transpose swapaxes swapdims movedim permute select",
    ((2,), (1,)): "as_strided",
    ((0, 1),): "squeeze sum",
    (mask, 1): "masked_fill",
    (mask, other): "masked_scatter where",
    (0, index, other): "scatter scatter_add",
    (0, index, 1): "scatter",
    (0, index[0], other): "index_add index_copy",
    (0, index[0], 1): "index_fill",
    (other, other): "addmm",
    (index,): "take take_along_dim",
}
only_in_place = "zero uniform normal fill copy".split()
never_in_place = "cumprod addmm".split()
for arguments, names in calls.items():
    for name in names.split():
        forms = [name] * (name not in only_in_place)
        forms += [name + "_"] * (name not in never_in_place and hasattr(w, name + "_"))
        for form in forms:
            print(form, type(getattr(w * 1, form)(*arguments).grad_fn).__name__)
