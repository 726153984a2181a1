from dataclasses import dataclass
import torch
import torch.nn as nn
from torch.nn import functional as F
@dataclass
class Config:
    block_size: int = 4
    n_embd: int = 4
class Head(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.key = nn.Linear(config.n_embd, 2, bias=False)
        self.register_buffer('tril', torch.tril(torch.ones(config.block_size, config.block_size)))
    def forward(self, x):
        B, T, C = x.shape
        k = self.key(x)
        wei = k @ k.transpose(-2, -1) * C**-0.5
        return F.softmax(wei.masked_fill(self.tril[:T, :T] == 0, float('-inf')), dim=-1)
torch.manual_seed(1337)
print(Config())
print(Head(Config())(torch.randn(1, 3, 4)))
