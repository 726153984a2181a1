# %% [markdown]
# # Padding ragged sequences
# Rows of different lengths are filled up to the longest.
# <!-- start: pad_sequence -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [3, 5, 1, 4]  #@param {max:7}
batch_first = True  #@param
side = "right"  #@param ["right", "left"]

rows = [torch.arange(10 * i, 10 * i + n)
        for i, n in enumerate(lengths, 1)]
batch = rnn.pad_sequence(
    rows, batch_first=batch_first,
    padding_side=side)
print(batch)
