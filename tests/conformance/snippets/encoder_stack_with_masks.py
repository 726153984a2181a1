import torch
from torch import nn
torch.manual_seed(0)
layer = nn.TransformerEncoderLayer(4, 2, 8, batch_first=True)
encoder = nn.TransformerEncoder(layer, 2, nn.LayerNorm(4))
print(encoder)
x = torch.randn(2, 3, 4)
pad = torch.tensor([[False, False, True], [False, False, False]])
y = encoder(x, src_key_padding_mask=pad)
print(y, y.stride())
decoder = nn.TransformerDecoder(nn.TransformerDecoderLayer(4, 2, 8, activation="gelu", norm_first=True), 1)
z = decoder(x, x, tgt_mask=nn.Transformer.generate_square_subsequent_mask(2))
print(z, z.stride())
with torch.no_grad():
    y = encoder.eval()(x)
print(y, y.stride(), decoder.eval()(x, x)[0])
