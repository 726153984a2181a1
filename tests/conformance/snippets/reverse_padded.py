import torch
def reverse_padded(x, lengths):
    idx = [list(reversed(range(0, n))) + list(range(n, x.size(1))) for n in lengths]
    idx = torch.LongTensor(idx).unsqueeze(2).expand_as(x)
    return torch.gather(x, 1, idx)
print(reverse_padded(torch.arange(8).view(2, 4, 1), [3, 2]).squeeze(2))
torch.arange(4)[::-1]
