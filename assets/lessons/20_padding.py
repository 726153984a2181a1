# %% [markdown]
# # Padding ragged sequences
# Rows of different lengths are filled up to the longest.
#
# Sentences differ in length, but a tensor is a rectangle. `pad_sequence` fills
# the gaps with **padding**, here the id 0, which is drawn hatched. Drag the end
# of a row to change its length.
# <!-- start: pad_sequence -->

# %%
import torch
from torch.nn.utils import rnn

lengths = [3, 5, 1, 4]  #@param {max:5}
batch_first = True  #@param
side = "right"  #@param ["right", "left"]

text = """we like tea a lot
          my cat sat on me
          stop and look at this
          dogs love to run fast"""
words = ["pad"] + text.split()  #@words ids
ids = torch.arange(1, 21).view(4, 5)
rows = [r[:n] for r, n in zip(ids, lengths)]
batch = rnn.pad_sequence(
    rows, batch_first=batch_first,
    padding_side=side)
print(batch)

# %% [markdown]
# A sentence of 9 words joins the batch. How many cells are padding then?
# <!-- answer: (rnn.pad_sequence(rows + [torch.arange(1, 10)]) == 0).sum().item() -->
# <!-- wrong: (batch == 0).sum().item() -->
# <!-- wrong: 45 - sum(lengths) -->
# <!-- wrong: 9 - min(lengths) -->
# <!-- show: pad_sequence -->
# Every row grows to the longest. The four old rows take 36 cells, and their
# words fill only {{sum(lengths)}}.

# %% [markdown]
# Suppose that each word were a vector of 8 numbers. What shape would `batch`
# have?
# <!-- answer: tuple(rnn.pad_sequence([torch.ones(n, 8) for n in lengths], batch_first=batch_first).shape) -->
# <!-- wrong: (4, max(lengths), 8) -->
# <!-- wrong: (max(lengths), 4, 8) -->
# <!-- wrong: (sum(lengths), 8) -->
# <!-- wrong: (4, 8, max(lengths)) -->
# <!-- show: pad_sequence -->
# The features stay last. `batch_first` decides whether sentences or time steps
# come first, and it is `False` unless you set it.
