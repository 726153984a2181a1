# %% [markdown]
# # Permuting the axes of an image
# Sizes and strides are reordered alike, and nothing is copied.
#
# `permute` lists the old axes in their new order. `(1, 2, 0)` turns channel,
# row, column into row, column, channel, as plotting libraries want. Drag the
# axes into another order.
# <!-- start: permute -->

# %%
import torch

order = (1, 2, 0)  #@param {type:"axes", names:["channel", "row", "column"]}

x = torch.arange(24).view(3, 2, 4)
print(x.shape, x.stride())
y = x.permute(order)
print(y.shape, y.stride())

# %% [markdown]
# Which order turns `y` back into `x`?
# <!-- answer: tuple(order.index(axis) for axis in range(3)) -->
# <!-- wrong: order -->
# <!-- wrong: order[::-1] -->
# <!-- wrong: (0, 1, 2) -->
# <!-- wrong: (2, 1, 0) -->
# <!-- show: permute -->
# For each axis of `x`, name the place where it now stands in `y`. The same
# order again works only if at most two axes have moved.
