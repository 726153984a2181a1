import torch
import torch.nn as nn
model = nn.Sequential(nn.Conv2d(1, 4, 3, stride=2, padding=1), nn.BatchNorm2d(4), nn.ReLU(inplace=True), nn.AdaptiveAvgPool2d((1, 1)), nn.Flatten(), nn.Linear(4, 2))
X = torch.rand(size=(2, 1, 8, 8), dtype=torch.float32)
for layer in model:
    X = layer(X)
    print(layer.__class__.__name__, 'output shape: \t', X.shape)
model[0].register_forward_hook(lambda m, i, o: print(type(m).__name__, i[0].shape, o.shape))
model(torch.zeros(2, 1, 8, 8))
