# %% [markdown]
# # Why view fails after a transpose
# No strides can follow a path that jumps back.
#
# `view` never copies, so it must find one fixed stride for each new axis. Read
# row by row, `y` jumps back in the storage whenever a row ends, and no stride
# does that. Switch on `copy_first` to put the elements in order first.
# <!-- start: t -->
# <!-- cover: view -->

# %%
import torch

copy_first = False  #@param

x = torch.arange(12).reshape(4, 3)
y = x.t()
print(y.stride())
if copy_first:
    y = y.contiguous()
z = y.view(-1, 2)
print(z)

# %% [markdown]
# `y.view(3, 2, 2)` only splits each row in two. What are its strides?
# <!-- answer: y.view(3, 2, 2).stride() -->
# <!-- wrong: "RuntimeError" -->
# <!-- wrong: (4, 2, 1) -->
# <!-- wrong: (1, 3, 6) -->
# <!-- wrong: (1, 6, 3) -->
# <!-- show: t -->
# It works. `view` needs strides that fit, not a contiguous tensor, and within
# one row every step is the same size.
