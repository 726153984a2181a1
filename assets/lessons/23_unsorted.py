# %% [markdown]
# # Unsorted batches, and the way back
# Packing sorts the rows, and unpacking restores their order.
#
# A pack needs the longest sentence first. With `enforce_sorted=False`, PyTorch
# sorts the rows itself. It keeps the order in `sorted_indices`, and the way
# back in `unsorted_indices`. `pad_packed_sequence` takes that way back for you.
# <!-- start: pack_sequence -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [2, 5, 3]  #@param {max:5}

text = """dogs run and jump too
          my cat sat on me
          we like tea a lot"""
words = ["pad"] + text.split()  #@words ids
ids = torch.arange(1, 16).view(3, 5)
rows = [r[:n] for r, n in zip(ids, lengths)]
pack = rnn.pack_sequence(
    rows, enforce_sorted=False)
print(pack.sorted_indices)
print(pack.unsorted_indices)
padded, sizes = rnn.pad_packed_sequence(
    pack, batch_first=True)

# %% [markdown]
# To be safe, someone also writes `padded[pack.unsorted_indices]`. What lengths
# do its rows have?
# <!-- answer: sizes[pack.unsorted_indices].tolist() -->
# <!-- wrong: lengths -->
# <!-- wrong: sorted(lengths, reverse=True) -->
# <!-- wrong: sorted(lengths) -->
# <!-- show: pad_packed_sequence -->
# `padded` is in the original order already. Unsorting it again mixes the rows
# up, with no error, unless they were sorted from the start.

# %% [markdown]
# What is `batch_sizes` if you leave out `enforce_sorted=False`?
# <!-- answer: rnn.pack_sequence(rows).batch_sizes.tolist() -->
# <!-- wrong: pack.batch_sizes.tolist() -->
# <!-- wrong: lengths -->
# <!-- wrong: "RuntimeError" -->
# <!-- show: pack_sequence -->
# By default PyTorch does not sort. It checks that no row is longer than the one
# before, and refuses the batch otherwise.
