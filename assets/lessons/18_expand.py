# %% [markdown]
# # Expand repeats with stride 0
# Many cells read one address, until repeat copies them.
#
# `expand` stretches an axis of size 1 by giving it **stride 0**: a step along
# it goes nowhere. That costs no memory, and it is how broadcasting works.
# `repeat` looks the same, but fills a new storage.
# <!-- start: expand -->

# %%
import torch

times = 4  #@param {min:2, max:6}

column = torch.tensor([[1], [2], [3]])
wide = column.expand(3, times)
print(wide.stride())
copied = column.repeat(1, times)
print(copied.stride())
column[1] = 9
print(wide)
print(copied)

# %% [markdown]
# After `wide[0, 0] = 5`, what is the sum of `wide[0]`?
# <!-- answer: wide[0, 0] = 5; wide[0].sum().item() -->
# <!-- wrong: 5 + times - 1 -->
# <!-- wrong: times -->
# <!-- wrong: "RuntimeError" -->
# <!-- show: expand -->
# All the cells of a row are one element of the storage, so they all become 5.
