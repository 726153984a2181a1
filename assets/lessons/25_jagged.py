# %% [markdown]
# # Packing for transformers
# Sequences lie end to end, and offsets say where each begins.
#
# A transformer reads all the words at once, so it needs no order by time step.
# The sentences are joined whole, with no sorting and no padding. The
# **offsets**, often called `cu_seqlens`, mark the borders that attention must
# not cross.
# <!-- start: nested_tensor -->

# %%
import torch

lengths = [2, 4, 3]  #@param {max:5}

text = """dogs run and jump too
          my cat sat on me
          we like tea a lot"""
words = ["pad"] + text.split()  #@words ids
ids = torch.arange(1, 16).view(3, 5)
rows = [r[:n] for r, n in zip(ids, lengths)]
batch = torch.nested.nested_tensor(
    rows, layout=torch.jagged)
print(batch.values())
print(batch.offsets())  # cu_seqlens
print(batch.to_padded_tensor(0))

# %% [markdown]
# A sentence of 3 words is put in front of the others. What are the offsets
# then?
# <!-- answer: torch.nested.nested_tensor([ids[0, :3]] + rows, layout=torch.jagged).offsets().tolist() -->
# <!-- wrong: [0, 3] + lengths -->
# <!-- wrong: batch.offsets().tolist() + [sum(lengths) + 3] -->
# <!-- wrong: [0] + (batch.offsets() + 3).tolist()[:-1] -->
# <!-- show: nested_tensor -->
# The offsets are running totals of the lengths, from 0 up to the number of
# words. Every old border moves by 3.

# %% [markdown]
# Each word attends to every word of its own sentence, itself included. How many
# pairs is that in all?
# <!-- answer: sum(len(row) ** 2 for row in batch.unbind()) -->
# <!-- wrong: sum(lengths) ** 2 -->
# <!-- wrong: 3 * max(lengths) ** 2 -->
# <!-- wrong: sum(lengths) -->
# <!-- show: nested_tensor -->
# Each sentence gives the square of its length. A padded batch would compute
# {{3 * max(lengths) ** 2}}.
