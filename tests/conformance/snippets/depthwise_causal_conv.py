import torch
import torch.nn as nn
import torch.nn.functional as F
x = torch.arange(8.).view(1, 4, 2)
conv = nn.Conv1d(2, 2, kernel_size=3, groups=2, bias=False)
nn.init.constant_(conv.weight, 1.0)
y = conv(F.pad(x.transpose(1, 2), (2, 0))).transpose(1, 2)
print(y, y.is_contiguous())
