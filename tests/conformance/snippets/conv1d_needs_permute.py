import torch
import torch.nn as nn
emb = nn.Embedding(100, 16)
convs = nn.ModuleList([nn.Conv1d(16, 4, k) for k in (2, 3)])
x = emb(torch.randint(0, 100, (3, 7)))
feats = [torch.relu(c(x.permute(0, 2, 1))).max(dim=2)[0] for c in convs]
print(torch.cat(feats, 1).shape)
convs[0](x)
