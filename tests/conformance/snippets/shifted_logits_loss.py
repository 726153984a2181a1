import torch
import torch.nn as nn
torch.manual_seed(0)
logits = torch.randn(2, 4, 5)
labels = torch.tensor([[1, 2, 3, -100], [4, 0, -100, -100]])
shift_logits = logits[..., :-1, :].contiguous()
shift_labels = labels[..., 1:].contiguous()
loss = nn.CrossEntropyLoss()(shift_logits.view(-1, shift_logits.size(-1)), shift_labels.view(-1))
print(f"loss: {loss.item():.4f}", loss)
print(nn.functional.cross_entropy(shift_logits.permute(0, 2, 1), shift_labels, reduction='none'))
