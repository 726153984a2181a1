import torch
torch.set_printoptions(precision=2, sci_mode=False)
torch.manual_seed(4)
h = torch.randn(2, 3, 2) * 100
lens = torch.tensor([3, 1])
m = torch.arange(3).expand(len(lens), 3) >= lens.unsqueeze(1)
print(h.masked_fill(m[..., None], -float("inf")).amax(1), torch.sum(h * ~m.unsqueeze(-1), 1) / lens.view(-1, 1))
