# %% [markdown]
# # Why view fails after a transpose
# No strides can follow a path that jumps back.
# <!-- start: t -->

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
