import torch
out = torch.arange(24.).view(2, 4, 3)
lengths = [4, 2]
idx = (torch.LongTensor(lengths) - 1).view(-1, 1).expand(len(lengths), out.size(2)).unsqueeze(1)
print(out.gather(1, idx).squeeze(1))
print(out[range(len(out)), torch.tensor(lengths) - 1])
