import torch
import torch.nn as nn
torch.manual_seed(0)
emb, gru, out = nn.Embedding(6, 3), nn.GRU(3, 3), nn.Linear(3, 6)
token, hidden = torch.tensor([[0]]), torch.zeros(1, 1, 3)
with torch.inference_mode():
    for _ in range(3):
        y, hidden = gru(emb(token).view(1, 1, -1), hidden)
        topv, topi = out(y[0]).data.topk(1)
        token = topi.squeeze().detach()
        print(token.item(), round(topv.item(), 3))
