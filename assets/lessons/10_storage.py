# %% [markdown]
# # Storage and strides
# A tensor is a flat storage, and a rule for walking through it.
#
# The **stride** of an axis says how far to jump in the storage for one step
# along that axis. So `x[i, j]` lies at the offset, plus `i` times the first
# stride, plus `j` times the second. Here each element holds its own address.
# Point at a cell to see the sum.
# <!-- start: view -->

# %%
import torch

rows = 3  #@param {min:2, max:5}
cols = 4  #@param {min:2, max:6}

flat = torch.arange(rows * cols)
x = flat.view(rows, cols)
print(x.shape, x.stride())
row = x[1]
print(row.storage_offset())

# %% [markdown]
# Suppose that `x` had one more column. At which address would `x[1, 1]` lie?
# <!-- answer: torch.zeros(rows, cols + 1)[1, 1].storage_offset() -->
# <!-- wrong: cols + 1 -->
# <!-- wrong: rows + 1 -->
# <!-- wrong: cols + 3 -->
# <!-- wrong: 2 -->
# <!-- show: view -->
# One step down skips a whole row, so the first stride would be {{cols + 1}}.
# One step to the right adds 1.

# %% [markdown]
# `x[:, 0]` is the first column. What is its stride?
# <!-- answer: x[:, 0].stride() -->
# <!-- wrong: (1,) -->
# <!-- wrong: (rows,) -->
# <!-- wrong: (0,) -->
# <!-- show: view -->
# The column stays where it is in the storage, so its elements are still a whole
# row apart.
