# %% [markdown]
# # Reshape is not permute
# The same shape can hold the words in a different order.
#
# Each row of `x` is a sentence, and we want each in a column. `permute` swaps
# the axes, so the sentences stay whole. `reshape` gives the same shape with no
# error, but it only cuts the stream of words at other places. Read down the
# columns of both.
# <!-- start: permute -->
# <!-- cover: reshape -->

# %%
import torch

batch = 2  #@param {min:2, max:3}
steps = 3  #@param {min:2, max:4}

text = """we like tea too
          dogs run fast here
          my cat sat down"""
words = text.split()  #@words ids
ids = torch.arange(12).view(3, 4)
x = ids[:batch, :steps].clone()

turned = x.permute(1, 0)
poured = x.reshape(steps, batch)
print(torch.equal(turned, poured))

# %% [markdown]
# Someone undoes the `permute` with `turned.reshape({{batch}}, {{steps}})`. How
# does the first row read?
# <!-- answer: " ".join(words[i] for i in turned.reshape(batch, steps)[0].tolist()) -->
# <!-- wrong: " ".join(words[i] for i in x[0].tolist()) -->
# <!-- wrong: " ".join(words[i] for i in poured[:, 0].tolist()) -->
# <!-- wrong: " ".join(words[i] for i in x[1].tolist()) -->
# <!-- show: permute -->
# `reshape` reads `turned` row by row, and a row of `turned` holds one word of
# each sentence. Only another `permute` undoes a `permute`.
