# %% [markdown]
# # When contiguous and reshape copy
# A second storage is filled only if the first will not do.
#
# A tensor is **contiguous** when reading it row by row walks straight through
# the storage. `contiguous()` copies any other tensor into that order. `reshape`
# makes a view when it can, and copies only when `view` would fail.
# <!-- start: contiguous -->

# %%
import torch

transposed = True  #@param
cols = 4  #@param {min:3, max:6}

letters = "abcdefghijklmnopqr"  #@words x
x = torch.arange(3 * cols).view(3, cols)
y = x.t() if transposed else x
z = y.contiguous()
print(y.stride(), z.stride())
flat = y.reshape(-1)
print(flat)

# %% [markdown]
# `x[0, 0]` is 0. What is it after `z[0, 0] = 9`?
# <!-- answer: z[0, 0] = 9; x[0, 0].item() -->
# <!-- wrong: 0 -->
# <!-- wrong: 9 -->
# <!-- show: contiguous -->
# A copy has a storage of its own. But if `y` is contiguous already,
# `contiguous()` returns `y` itself, and the write reaches `x`. Switch
# `transposed` and predict again.

# %% [markdown]
# `x[:, ::2]` is not contiguous. Does its `reshape(-1)` still share the storage
# of `x`?
# <!-- answer: x[:, ::2].reshape(-1).data_ptr() == x.data_ptr() -->
# <!-- wrong: True -->
# <!-- wrong: False -->
# <!-- show: reshape -->
# With an even number of columns, every step is 2, also from one row to the
# next, so a view will do. With an odd number, `reshape` has to copy.
