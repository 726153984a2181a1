# %% [markdown]
# # Slices, and writing through them
# A slice is an offset and strides. A write reaches every view.
#
# The start of a slice moves the **offset**, and its step multiplies the stride.
# Nothing is copied: `part` is an alias for some cells of `x`, so writing to it
# changes `x`. Use `clone()` for a copy of your own.
# <!-- start: getitem -->

# %%
import torch

start = 1  #@param {min:0, max:2}
step = 2  #@param {min:1, max:4}

x = torch.arange(20).view(4, 5)
part = x[start:, ::step]
print(part.storage_offset(), part.stride())
part[0] = -1
print(x)

# %% [markdown]
# Now slice the slice. What is the offset of `part[1:, 1:]`?
# <!-- answer: part[1:, 1:].storage_offset() -->
# <!-- wrong: sum(part.stride()) -->
# <!-- wrong: part.storage_offset() + 2 -->
# <!-- wrong: part.storage_offset() + 6 -->
# <!-- wrong: 0 -->
# <!-- show: getitem -->
# Offsets add up. From {{part.storage_offset()}}, one row down adds
# {{part.stride(0)}} and one column across adds {{part.stride(1)}}.

# %% [markdown]
# A list can pick rows too. After `picked = x[[3]]` and `picked[0, 0] = 99`,
# what is `x[3, 0]`?
# <!-- answer: picked = x[[3]]; picked[0, 0] = 99; x[3, 0].item() -->
# <!-- wrong: 99 -->
# <!-- wrong: -1 -->
# <!-- show: getitem -->
# A list could name any rows in any order, which strides cannot express. So
# indexing with a list always copies.
