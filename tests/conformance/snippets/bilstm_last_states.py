import torch
import torch.nn as nn
torch.manual_seed(0)
rnn = nn.GRU(3, 2, num_layers=2, bidirectional=True, batch_first=True)
x = torch.randn(2, 4, 3)
with torch.no_grad():
    out, h = rnn(x)
h = h.view(2, 2, 2, 2)
last = torch.cat((h[-1, 0], h[-1, 1]), dim=1)
print(last)
print(torch.allclose(out[:, -1, :2], h[-1, 0]), torch.allclose(out[:, 0, 2:], h[-1, 1]))
