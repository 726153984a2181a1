import torch
t = torch.empty_strided((2, 3), (1, 2)).fill_(1)
print(t.stride(), t.t().is_contiguous(), torch.ones_like(t).stride(), t.clone(memory_format=torch.contiguous_format).stride())
print(torch.broadcast_to(torch.tensor([1, 2]), (3, 2)).contiguous().stride())
torch.zeros(1).expand(3).add_(1)
