import torch
import torch.nn.functional as F
torch.manual_seed(0)
enc = torch.randn(3, 2, 4)
hidden = torch.randn(1, 2, 4)
energies = torch.sum(hidden * enc, dim=2).t()
weights = F.softmax(energies, dim=1).unsqueeze(1)
print(weights.bmm(enc.transpose(0, 1)))
torch.bmm(weights, enc)
