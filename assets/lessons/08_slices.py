# %% [markdown]
# # Slices, and writing through them
# A slice is an offset and strides. A write reaches every view.
# <!-- start: getitem -->

# %%
import torch

start = 1  #@param {min:0, max:3}
step = 2  #@param {min:1, max:4}

x = torch.arange(20).view(4, 5)
part = x[start:, ::step]
print(part.storage_offset(), part.stride())
part[0] = -1
print(x)
