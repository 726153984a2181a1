import torch
a = torch.arange(4)
print(a[None].shape, a[:, None].stride(), a.view(1, -1, 1).stride(), a.unsqueeze(-1).unsqueeze(0).size())
print(a.reshape(2, 2)[None, ..., None].expand(2, -1, -1, 3).stride())
a.unsqueeze(3)
