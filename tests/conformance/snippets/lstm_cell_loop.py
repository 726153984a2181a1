import torch
import torch.nn as nn
torch.manual_seed(2)
cell = nn.LSTMCell(2, 3)
inp = torch.randn(4, 2, 2)
hx, cx = torch.zeros(2, 3), torch.zeros(2, 3)
output = []
for i in range(inp.size()[0]):
    hx, cx = cell(inp[i], (hx, cx))
    output.append(hx)
output = torch.stack(output, dim=0)
print(output[-1], output.shape)
