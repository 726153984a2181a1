# %% [markdown]
# # Reshape and -1
# The same elements, in the same order, under a new shape.
#
# `reshape` and `view` deal the elements out again, last axis first. The sizes
# must multiply to the number of elements, so one of them may be `-1`, and
# PyTorch works it out. Try 5 rows: no size fits.
# <!-- start: reshape -->

# %%
import torch

rows = 3  #@param {min:1, max:6}

x = torch.arange(12)
matrix = x.reshape(rows, -1)
print(matrix.shape, matrix.stride())
blocks = matrix.view(2, -1, 3)
print(blocks.shape, blocks.stride())

# %% [markdown]
# What is the shape of `x.reshape(-1, {{rows}}, 2)`?
# <!-- answer: tuple(x.reshape(-1, rows, 2).shape) -->
# <!-- wrong: (12 // rows, rows, 2) -->
# <!-- wrong: (-1, rows, 2) -->
# <!-- wrong: (1, rows, 2) -->
# <!-- wrong: "RuntimeError" -->
# <!-- show: reshape -->
# `-1` stands for 12 divided by the product of the other sizes, which is
# {{rows * 2}}. A remainder is an error.
