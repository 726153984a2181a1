# %% [markdown]
# # Transposing swaps the strides
# The cells change places while the storage stays still.
#
# `x.t()` copies nothing. It swaps the two sizes and the two strides, so a row
# of `y` walks down a column of `x`. Such a tensor, which reads the storage of
# another, is a **view**.
# <!-- start: t -->

# %%
import torch

rows = 4  #@param {min:2, max:6}
cols = 3  #@param {min:2, max:6}

x = torch.arange(rows * cols)
x = x.view(rows, cols)
print(x.stride())
y = x.t()
print(y.stride())
print(y.is_contiguous())

# %% [markdown]
# Suppose that `x` had one more row. What would `y.stride()` be?
# <!-- answer: torch.zeros(rows + 1, cols).t().stride() -->
# <!-- wrong: (rows + 1, 1) -->
# <!-- wrong: (1, rows + 1) -->
# <!-- wrong: (cols, 1) -->
# <!-- show: t -->
# Nothing would change. The strides of `x` depend on how long its rows are, not
# on how many there are, and `y` only swaps them.

# %% [markdown]
# After `y[0, 1] = -1`, what is `x[:2, 0]`?
# <!-- answer: y[0, 1] = -1; x[:2, 0].tolist() -->
# <!-- wrong: [0, cols] -->
# <!-- wrong: [-1, cols] -->
# <!-- wrong: [0, 1] -->
# <!-- show: t -->
# `y[0, 1]` and `x[1, 0]` are one place in one storage, so a write to either
# shows in both.
