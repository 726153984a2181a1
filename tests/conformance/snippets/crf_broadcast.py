import torch
torch.manual_seed(0)
score, trans, emit = torch.randn(2, 3), torch.randn(3, 3), torch.randn(2, 3)
nxt = torch.logsumexp(score.unsqueeze(2) + trans + emit.unsqueeze(1), dim=1)
mask = torch.tensor([1, 0], dtype=torch.uint8)
print(torch.where(mask.bool().unsqueeze(1), nxt, score))
