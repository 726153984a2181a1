# %% [markdown]
# # Expand repeats with stride 0
# Many cells read one address, until repeat copies them.
# <!-- start: expand -->

# %%
import torch

times = 4  #@param {min:1, max:6}

column = torch.tensor([[1], [2], [3]])
wide = column.expand(3, times)
print(wide.stride())
copied = column.repeat(1, times)
print(copied.stride())
column[1] = 9
print(wide)
print(copied)
