import torch
scores = torch.tensor([[0.1, 0.5, 0.2], [0.7, 0.05, 0.3]]).log()
best, idx = scores.view(-1).topk(2)
prev, word = idx // 3, idx % 3
cache = torch.arange(12).view(2, 2, 3)
print(best, prev, word, cache.index_select(1, prev))
print(torch.cat([torch.tensor([[1], [2]])[prev], word.unsqueeze(1)], dim=1))
