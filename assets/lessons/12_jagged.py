# %% [markdown]
# # Packing for transformers
# Sequences lie end to end, and offsets say where each begins.
# <!-- start: nested_tensor -->

# %%
import torch

lengths = [2, 4, 3]  #@param {max:5}

rows = [torch.arange(10 * i, 10 * i + n)
        for i, n in enumerate(lengths, 1)]
batch = torch.nested.nested_tensor(
    rows, layout=torch.jagged)
print(batch.values())
print(batch.offsets())  # cu_seqlens
print(batch.to_padded_tensor(0))
