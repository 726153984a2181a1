# %% [markdown]
# # Unpacking a packed batch
# The words go back to their rows, and the padding comes back.
#
# `pad_packed_sequence` cuts `data` into time steps by `batch_sizes`, and deals
# each step out to the sentences. It also returns their lengths. `total_length`
# asks for a fixed width, so that every batch has the same shape.
# <!-- start: pad_packed_sequence -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [4, 3, 1]  #@param {max:5}
total_length = 5  #@param {min:5, max:7}
batch_first = True  #@param

text = """dogs love to run fast
          we like tea a lot
          stop and look at this"""
words = ["pad"] + text.split()  #@words ids
ids = torch.arange(1, 16).view(3, 5)
pack = rnn.pack_padded_sequence(
    ids, lengths, batch_first=True,
    enforce_sorted=False)
padded, sizes = rnn.pad_packed_sequence(
    pack, batch_first=batch_first,
    total_length=total_length)
print(padded, sizes, sep="\n")

# %% [markdown]
# `ids` has the shape `(3, 5)`. What shape does plain
# `pad_packed_sequence(pack)` give?
# <!-- answer: tuple(rnn.pad_packed_sequence(pack)[0].shape) -->
# <!-- wrong: (3, 5) -->
# <!-- wrong: (3, max(lengths)) -->
# <!-- wrong: (5, 3) -->
# <!-- wrong: (sum(lengths),) -->
# <!-- show: pad_packed_sequence -->
# A pack remembers neither the old width nor `batch_first`. By default time
# comes first, and it ends with the longest sentence.
