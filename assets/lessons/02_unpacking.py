# %% [markdown]
# # Unpacking a packed batch
# The padding comes back, and so does the order of the rows.
# <!-- start: pad_packed_sequence -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [2, 5, 3]  #@param {max:6}
batch_first = True  #@param

rows = [torch.arange(10 * i, 10 * i + n)
        for i, n in enumerate(lengths, 1)]
pack = rnn.pack_sequence(
    rows, enforce_sorted=False)
print(pack.batch_sizes)
padded, sizes = rnn.pad_packed_sequence(
    pack, batch_first=batch_first)
print(padded)
print(sizes)
