# %% [markdown]
# # The last state of each sequence
# An RNN reads a packed batch, and each state stops at its own length.
#
# At each time step the GRU updates only the sentences that are still running,
# so it never reads padding. `h_n` holds the state of each sentence after its
# own last word. In the padded output, that state stands at `length - 1`.
# <!-- start: gru -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [2, 4, 3]  #@param {max:4}

text = """dogs run very fast
          my cat sat down
          we like tea too"""
words = text.split()  #@words ids
ids = torch.arange(12).view(3, 4)
torch.manual_seed(0)
embed = torch.nn.Embedding(12, 2)
gru = torch.nn.GRU(2, 2)
pack = rnn.pack_padded_sequence(
    embed(ids), lengths, batch_first=True,
    enforce_sorted=False)
output, h_n = gru(pack)
padded, sizes = rnn.pad_packed_sequence(
    output, batch_first=True)
last = padded[torch.arange(3), sizes - 1]
print(torch.equal(last, h_n[0]))

# %% [markdown]
# Many programs take `padded[:, -1]` as the last state. For how many of the
# three sentences is that right?
# <!-- answer: (padded[:, -1] == h_n[0]).all(dim=1).sum().item() -->
# <!-- wrong: 0 -->
# <!-- wrong: 1 -->
# <!-- wrong: 2 -->
# <!-- wrong: 3 -->
# <!-- show: pad_packed_sequence -->
# Only the longest sentences reach the last column. For the others it holds
# padding, which is all zeros.

# %% [markdown]
# Suppose that the GRU had 8 hidden units. What shape would `output.data` have?
# <!-- answer: tuple(torch.nn.GRU(2, 8)(pack)[0].data.shape) -->
# <!-- wrong: (3, max(lengths), 8) -->
# <!-- wrong: (1, 3, 8) -->
# <!-- wrong: (3 * max(lengths), 8) -->
# <!-- show: gru -->
# The output is packed like the input, with one state for each real word.
