import torch
import torch.nn as nn
layer = nn.TransformerEncoderLayer(d_model=8, nhead=2, batch_first=True)
src = torch.rand(2, 5, 8)
print(layer(src).shape)
print(nn.Transformer.generate_square_subsequent_mask(3))
