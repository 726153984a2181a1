# %% [markdown]
# # Saving named tensors
# A slice saves its whole storage, and views still share after loading.
# <!-- start: save -->

# %%
import torch

clone = False  #@param

grid = torch.arange(6).view(2, 3)
part = torch.arange(40)[5:8]
if clone:
    part = part.clone()
pairs = [("grid", grid), ("row", grid[1]),
         ("part", part)]
torch.save(pairs, "pairs.pt")

loaded = dict(torch.load("pairs.pt"))
loaded["row"][0] = -1
print(loaded["grid"])
