# %% [markdown]
# # View merges and splits axes
# The same storage, read in the same order, under a new shape.
# <!-- start: view -->

# %%
import torch

rows = 3  #@param [1, 2, 3, 6]

x = torch.arange(12)
matrix = x.view(rows, -1)
print(matrix.shape, matrix.stride())
split = matrix.view(rows, -1, 2)
print(split.shape, split.stride())
merged = split.view(-1, 2)
print(merged.shape, merged.stride())
