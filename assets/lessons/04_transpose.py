# %% [markdown]
# # Transposing swaps the strides
# The cells change places while the storage stays still.
# <!-- start: t -->

# %%
import torch

rows = 4  #@param {min:1, max:6}
cols = 3  #@param {min:1, max:6}

x = torch.arange(rows * cols)
x = x.view(rows, cols)
print(x.stride())
y = x.t()
print(y.stride())
print(y.is_contiguous())
