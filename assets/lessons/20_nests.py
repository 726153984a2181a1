# %% [markdown]
# # Flattening and packing LSTM states
# A nest becomes a flat list, and new leaves go back into its shape.
# <!-- start: flatten -->

# %%
from collections import namedtuple
import numpy as np
from tensorflow import nest

layers = 3  #@param {min:1, max:6}
batch = 20  #@param {min:1, max:32}

State = namedtuple("State", ["c", "h"])
sizes = tuple(State(c=10 + i, h=5 + i)
              for i in range(layers))

flat_sizes = nest.flatten(sizes)
zeros = [np.zeros((batch, size))
         for size in flat_sizes]
state = nest.pack_sequence_as(sizes, zeros)
print(flat_sizes, state[0].h.shape)
