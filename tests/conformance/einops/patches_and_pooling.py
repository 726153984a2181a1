# How do the usual patterns of a vision model read?
import numpy as np
import torch
from einops import einsum, parse_shape, rearrange, reduce, repeat

images = torch.arange(32.0).view(1, 2, 4, 4)
patches = rearrange(images, "b c (h p) (w q) -> b (h w) (p q c)", p=2, q=2)
print(patches, patches.stride(), parse_shape(images, "b _ h w"), parse_shape(images, "b ... w"))
print(reduce(images, "b c (h 2) (w 2) -> b c h w", "max"), reduce(images, "b c h w -> b c () ()", "mean").shape)
print(repeat(torch.ones(1, 1, 3, requires_grad=True), "() n d -> b n d", b=2))
print(rearrange([images[0, 0], images[0, 1]], "n h w -> h (n w)"), rearrange(images, "b ... -> b (...)").shape)
print(rearrange(images, "b c h w -> b c h w") is images, reduce(images, "b c h w -> c", torch.logsumexp))
print(repr(repeat(np.arange(2), "n -> (n 2) k", k=2)), rearrange([np.ones(2), np.zeros(2)], "a b -> (b a)"))
print(einsum(patches, patches, "b query d, b key d -> b query key").shape)
for mistake in (
    lambda: rearrange(images, "b c h -> b h c"),
    lambda: rearrange(images, "b c h w -> b c h"),
    lambda: rearrange(images, "b c h w -> b c h w 2"),
    lambda: rearrange(images, "b c h w"),
    lambda: repeat(images, "b c h w -> b c h w n"),
    lambda: reduce(images, "b c h w -> b", "average"),
    lambda: reduce(images.long(), "b c h w -> b", "mean"),
    lambda: rearrange([], "a -> a"),
    lambda: rearrange((1, 2), "a -> a"),
    lambda: parse_shape(images, "a b"),
):
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__, error)
