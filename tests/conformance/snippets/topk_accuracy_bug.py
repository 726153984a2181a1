import torch
torch.manual_seed(0)
output, target = torch.randn(4, 6), torch.tensor([1, 0, 3, 5])
_, pred = output.topk(3, 1, True, True)
pred = pred.t()
correct = pred.eq(target.view(1, -1).expand_as(pred))
print(correct, correct.is_contiguous())
print(correct[:3].reshape(-1).float().sum(0, keepdim=True).mul_(100.0 / 4))
correct[:3].view(-1)
