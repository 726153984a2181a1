import torch
ids = torch.tensor([[0, 0, 5, 6], [7, 8, 9, 3]])
mask = ids.ne(0)
first = mask.int().argmax(-1)
print(first, torch.stack([row.roll(-n.item()) for row, n in zip(ids, first)]))
m4 = mask[:, None, None, :].expand(2, 1, 4, 4).to(torch.float32)
print((1.0 - m4).masked_fill((1.0 - m4).bool(), torch.finfo(torch.float32).min)[0, 0, 0])
