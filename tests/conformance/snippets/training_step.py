import torch
import torch.nn as nn
import torch.optim as optim
torch.manual_seed(0)
model = nn.Linear(3, 1)
optimizer = optim.SGD(model.parameters(), lr=0.1)
x, y = torch.randn(4, 3), torch.randn(4)
print(model(x).shape, y.shape, y.view(-1, 1).shape)
print(nn.MSELoss()(model(x).squeeze(1), y))
