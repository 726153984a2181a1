# %% [markdown]
# # Packing a padded batch
# Only the real words are kept, one time step after another.
#
# Packing takes the first word of every sentence, then every second word, and so
# on, longest sentence first. `batch_sizes` counts the sentences that are still
# running at each step. Drag the end of a row to change its length.
# <!-- start: pack_padded_sequence -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [1, 5, 4, 3]  #@param {max:5}
batch_first = True  #@param
enforce_sorted = False  #@param

text = """stop and look at this
          my cat sat on me
          dogs love to run fast
          we like tea a lot"""
words = ["pad"] + text.split()  #@words a
a = torch.arange(1, 21).view(4, 5)
for row, length in enumerate(lengths):
    a[row, length:] = 0  # padding
a = a if batch_first else a.t()
print(a.shape)
pack = rnn.pack_padded_sequence(
    a, lengths, batch_first=batch_first,
    enforce_sorted=enforce_sorted)
print(pack)

# %% [markdown]
# A sentence of 3 words joins the batch. What is `batch_sizes` then?
# <!-- answer: rnn.pack_sequence([torch.ones(n) for n in lengths + [3]], enforce_sorted=enforce_sorted).batch_sizes.tolist() -->
# <!-- wrong: lengths + [3] -->
# <!-- wrong: sorted(lengths + [3], reverse=True) -->
# <!-- wrong: [sum(n > t for n in lengths) + 1 for t in range(max(lengths))] -->
# <!-- show: pack_padded_sequence -->
# `batch_sizes` has one count for each time step, and the new sentence adds 1 to
# the first three. With `enforce_sorted`, lengths that are out of order are an
# error.

# %% [markdown]
# Suppose that every row were padded to 10 cells. How many elements would
# `pack.data` hold?
# <!-- answer: len(rnn.pack_padded_sequence(torch.zeros(10, 4), lengths, enforce_sorted=False).data) -->
# <!-- wrong: 40 -->
# <!-- wrong: 4 * max(lengths) -->
# <!-- wrong: sum(lengths) + 20 -->
# <!-- show: pack_padded_sequence -->
# Padding is never copied, so `data` is as long as the sum of the lengths.
