# %% [markdown]
# # When contiguous and reshape copy
# A second storage is filled only if the first will not do.
# <!-- start: contiguous -->

# %%
import torch

transposed = True  #@param

x = torch.arange(12).view(3, 4)
y = x.t() if transposed else x
z = y.contiguous()
print(z.data_ptr() == x.data_ptr())
flat = y.reshape(-1)
print(flat.data_ptr() == x.data_ptr())
print(flat)
