# %% [markdown]
# # Packing a padded batch
# Only the real tokens are kept, one time step after another.
# <!-- start: pack_padded_sequence -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [1, 5, 4, 3]  #@param {max:5}
batch_first = True  #@param
enforce_sorted = False  #@param

a = torch.tensor([[1, 7, 3, 8, 2],
                  [1, 2, 2, 4, 5],
                  [2, 2, 1, 3, 9],
                  [1, 6, 5, 7, 4]])
for row, length in enumerate(lengths):
    a[row, length:] = 0  # padding
a = a if batch_first else a.t()
print(a.shape)
pack = rnn.pack_padded_sequence(
    a, lengths, batch_first=batch_first,
    enforce_sorted=enforce_sorted)
print(pack)
