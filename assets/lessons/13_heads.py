# %% [markdown]
# # Splitting attention heads
# Split the features first, then move the heads in front of the tokens.
# <!-- start: transpose -->

# %%
import torch

tokens = 3  #@param {min:1, max:4}
heads = 2  #@param {min:1, max:3}
width = 2

x = torch.arange(tokens * heads * width)
x = x.view(1, tokens, heads * width)
split = x.view(1, tokens, heads, width)
q = split.transpose(1, 2)
print(q[0, 0])  # Head 0 sees every token.

back = q.transpose(1, 2).reshape(x.shape)
print(torch.equal(back, x))
