# An op that a map is given runs on each leaf.
import torch
import torch.utils._pytree as pytree

batch = {"ids": torch.arange(6).view(2, 3), "count": 2}
print(pytree.tree_map_only(torch.Tensor, torch.t, batch), pytree.tree_map(torch.add, [batch["ids"]], [1]))
