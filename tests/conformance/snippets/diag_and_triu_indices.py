import torch
m = torch.arange(1, 10).reshape(3, 3)
i, j = torch.triu_indices(3, 3, offset=1)
print(m[i, j], m.diagonal(offset=1).stride(), torch.diag_embed(m[0]))
print(torch.rot90(m), torch.fliplr(m), m.trace())
print(m.flatten()[1:].view(2, 4)[:, :-1].reshape(3, 2))
