import torch
from torch import nn
from torch.utils import _pytree as pytree

torch.manual_seed(0)
encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 2).eval()
x = torch.rand(2, 3, 4)
padding = torch.tensor([[False, False, True], [False, False, False]])
with torch.no_grad():
    encoded = encoder(x, src_key_padding_mask=padding)

grid = torch.arange(12).view(3, 4)
parts = {"row": grid[1], "pairs": [("turned", grid.t())], "epoch": 3}
torch.save(parts, "parts.pt")
again = torch.load("parts.pt")
leaves = pytree.tree_leaves(again)

w = torch.ones(2, 3, requires_grad=True)
hidden = w.exp()
hidden += 1
hidden.sum().backward()
