import torch
import torch.nn as nn
emb, head = nn.Embedding(5, 3), nn.Linear(3, 5, bias=False)
head.weight = emb.weight
print(head.weight.data_ptr() == emb.weight.data_ptr(), head.weight.T.stride())
flat = torch.cat([p.view(-1) for p in head.parameters()])
print(flat.shape, flat.grad_fn is not None)
head(torch.zeros(3, 5))
