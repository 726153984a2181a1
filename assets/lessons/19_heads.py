# %% [markdown]
# # Splitting attention heads
# Split the features first, then move the heads in front of the tokens.
#
# Each token has one row of features, and each head gets a share of that row.
# `view` cuts the rows into shares, and `permute` gathers the shares by head.
# Neither copies. Drag the axes to see what other orders give.
# <!-- start: permute -->

# %%
import torch

tokens = 3  #@param {min:2, max:4}
heads = 2  #@param {min:2, max:3}
order = (1, 0, 2)  #@param {type:"axes", names:["token", "head", "feature"]}

x = torch.arange(tokens * heads * 2)
x = x.view(tokens, heads * 2)
split = x.view(tokens, heads, 2)
q = split.permute(order)
print(q.shape)
print(q[0])

# %% [markdown]
# `x.view(heads, tokens, 2)` looks like a shortcut. Which numbers does it give
# to head 0?
# <!-- answer: x.view(heads, tokens, 2)[0].flatten().tolist() -->
# <!-- wrong: split[:, 0].flatten().tolist() -->
# <!-- wrong: x[:, 0].tolist() -->
# <!-- wrong: "RuntimeError" -->
# <!-- show: permute -->
# The shape is right and the contents are wrong. `view` keeps the order, so head
# 0 gets the first numbers of the storage instead of its share of every token.

# %% [markdown]
# To join the heads again, someone writes `q.view(tokens, -1)`. What shape comes
# out?
# <!-- answer: tuple(q.view(tokens, -1).shape) -->
# <!-- wrong: tuple(x.shape) -->
# <!-- wrong: (tokens, 2) -->
# <!-- wrong: "RuntimeError" -->
# <!-- show: permute -->
# `view` can merge axes only if they follow one another in the storage. Permute
# back to token, head, feature first.
