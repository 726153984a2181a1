import torch
import torch.nn as nn
torch.manual_seed(0)
texts = [torch.tensor([1, 2, 4]), torch.tensor([3])]
offsets = torch.tensor([0] + [t.size(0) for t in texts][:-1]).cumsum(dim=0)
print(nn.EmbeddingBag(5, 2, sparse=False)(torch.cat(texts), offsets).shape)
