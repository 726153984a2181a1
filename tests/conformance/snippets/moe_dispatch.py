import torch
torch.manual_seed(0)
x = torch.arange(8.).view(4, 2)
w, sel = torch.topk(torch.randn(4, 3).softmax(-1), 2, dim=-1)
w /= w.sum(dim=-1, keepdim=True)
mask = torch.nn.functional.one_hot(sel, num_classes=3).permute(2, 1, 0)
out = torch.zeros_like(x)
for e in range(3):
    slot, tok = torch.where(mask[e])
    out.index_add_(0, tok, x[None, tok].reshape(-1, 2) * w[tok, slot, None])
print(out)
