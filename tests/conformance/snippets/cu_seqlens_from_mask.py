import torch
import torch.nn.functional as F
mask = torch.tensor([[1, 1, 1, 0], [1, 0, 0, 0], [1, 1, 1, 1]])
seqlens = mask.sum(dim=-1, dtype=torch.int32)
indices = torch.nonzero(mask.flatten(), as_tuple=False).flatten()
cu_seqlens = F.pad(torch.cumsum(seqlens, dim=0, dtype=torch.int32), (1, 0))
print(indices, cu_seqlens, seqlens.max().item())
print(torch.block_diag(*[torch.ones(n, n, dtype=torch.int) for n in seqlens.tolist()]))
position_ids = mask.long().cumsum(-1) - 1
print(position_ids.masked_fill_(mask == 0, 1))
