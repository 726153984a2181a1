# %% [markdown]
# # The last state of each sequence
# A GRU reads a packed batch, and each state stops at its own length.
# <!-- start: gru -->

# %%
import torch
from torch import nn
from torch.nn.utils import rnn

lengths = [2, 4, 3]  #@param {max:5}

torch.manual_seed(0)
gru = nn.GRU(input_size=1, hidden_size=2)
rows = [torch.randn(n, 1) for n in lengths]
pack = rnn.pack_sequence(
    rows, enforce_sorted=False)
output, h_n = gru(pack)

padded, sizes = rnn.pad_packed_sequence(
    output, batch_first=True)
each = torch.arange(len(sizes))
last = padded[each, sizes - 1]
print(torch.equal(last, h_n[0]))
