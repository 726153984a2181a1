"""Writes messages.json: what real PyTorch raises for each mistake below.

It also checks that the program which Stridescope makes of each message raises that same message in real PyTorch.
Run it with `./dev reference tests/advice/pasted/record.py`.
"""

import json
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[2] / "src"))

from engine.error_programs import (  # noqa: E402, F401
    calls,
    checkpoints,
    devices,
    gradients,
    layers,
    losses,
    sequences,
    shapes,
)
from engine.error_programs.matching import program_for  # noqa: E402

PRELUDE = """
import torch
import torch.nn.functional as F
from torch import nn, ones
from torch.nn.utils.rnn import *
ids = lambda *sizes: torch.zeros(sizes, dtype=torch.long)
packed = pack_sequence([ones(7, 3), ones(2, 3)])
net = lambda classes: nn.Sequential(nn.Conv2d(3, 4, 3), nn.Sequential(nn.Linear(8, classes)))
class Head(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.fc = nn.Linear(16, classes)
"""
MISTAKES = """
nn.Linear(25, 12)(ones(4, 40))
torch.bmm(ones(8, 5, 16), ones(8, 5, 16))
torch.bmm(ones(8, 5, 16), ones(4, 16, 5))
ones(3, 4) @ ones(3)
ones(4) @ ones(3)
ones(4, 50) + ones(4, 48)
ones(10) * ones(12)
ones(2, 3, 7, 7) + ones(2, 3, 7, 8)
ones(1, 28, 28).sub_(ones(3, 1, 1))
ones(4, 6).expand(4, 8)
ones(4, 8).__setitem__(0, ones(6))
ones(64, 100).view(-1, 784)
ones(16, 9).view(16, 10)
ones(2, 3).t().view(6)
ones(3).expand(2, 3).add_(1)
torch.stack([ones(17), ones(23)])
torch.stack([ones(3, 8, 8), ones(3, 8, 8), ones(3, 8, 8), ones(1, 8, 8)])
torch.stack([ones(()), ones(1)])
torch.cat([ones(1, 4, 14, 14), ones(1, 4, 15, 15)], 1)
torch.cat([ones(3, 4), ones(3, 4), ones(3, 5)])
torch.cat([ones(3, 4), ones(4)])
ones(5).argmax(1)
ones(5, 2).transpose(-3, 0)
ones(3, 4)[:, 4]
ones(3, 4)[-5]
ones(3, 4).gather(1, ids(3, 1) + 9)
ones(3)[:, 0]
ones(4, 6)[ones(4, 5) > 0]
ones(4, 6)[:, ones(4) > 0]
nn.Conv2d(3, 8, 3)(ones(2, 12, 12, 3))
nn.Conv2d(3, 8, (7, 5))(ones(1, 28, 28))
nn.Conv1d(6, 8, 3, groups=2)(ones(2, 10, 6))
nn.ConvTranspose2d(8, 4, 2)(ones(1, 6, 3, 3))
nn.Conv2d(1, 8, 3)(ones(16, 49))
nn.Conv2d(3, 8, 3)(ones(2, 1, 3, 9, 9))
nn.Conv2d(3, 8, 5)(ones(1, 3, 2, 7))
nn.BatchNorm2d(8)(ones(2, 6, 3, 3))
nn.BatchNorm1d(8)(ones(1, 8))
nn.BatchNorm2d(8)(ones(1, 8, 1, 1))
nn.LayerNorm(16)(ones(2, 16, 9))
nn.Linear(3, 2)(ones(3, 3).double())
nn.Conv2d(3, 2, 1)(ones(1, 3, 2, 2).double())
nn.Embedding(10, 3)(ids(2) + 10)
nn.Embedding(10, 3)(ones(2))
nn.LSTM(10, 4)(ones(5, 2, 12))
nn.LSTM(3, 16, 2)(ones(8, 5, 3), (ones(2, 8, 16), ones(2, 8, 16)))
nn.LSTM(3, 16)(ones(8, 5, 3), (ones(1, 5, 16), ones(1, 5, 12)))
nn.GRU(3, 16, bidirectional=True)(ones(8, 5, 3), ones(1, 5, 16))
nn.GRU(3, 4)(ones(8, 5, 3), ones(5, 4))
nn.LSTM(3, 4)(ones(8, 3), (ones(1, 1, 4), ones(1, 1, 4)))
nn.LSTM(3, 4)(ones(8, 5, 2, 3))
nn.GRUCell(3, 4)(ones(5, 6))
nn.GRUCell(3, 4)(ones(5, 3), ones(5, 6))
nn.GRUCell(3, 4)(ones(5, 3), ones(2, 4))
pack_padded_sequence(ones(5, 2), [2, 5])
pack_padded_sequence(ones(5, 2), [5, 0])
pack_padded_sequence(ones(4, 9), [9, 8, 3, 2])
pad_packed_sequence(packed, total_length=5)
packed.shape
nn.Linear(3, 2)(packed)
F.cross_entropy(ones(24, 10), ids(8))
F.cross_entropy(ones(4, 7, 30), ids(4, 7))
F.cross_entropy(ones(4, 3), ids(4, 1))
F.cross_entropy(ones(4, 3, 5, 5), ids(4, 1, 5, 5))
F.cross_entropy(ones(4, 3), ones(4))
F.cross_entropy(ones(4, 10), ids(4) + 10)
F.cross_entropy(ones(4, 10), ids(4) - 1)
F.binary_cross_entropy_with_logits(ones(16, 1), ones(16))
F.binary_cross_entropy(ones(()), ones(1))
F.cross_entropy(ones(2, 3, 5, 5), ids(2, 4, 4))
nn.BatchNorm2d(3)(ones(4, 3))
nn.BatchNorm1d(3)(ones(4, 3, 2, 2))
nn.MaxPool2d(2)(ones(2, 16, 1, 6))
nn.MultiheadAttention(8, 2)(*[ones(5, 3, 6)] * 3)
nn.MultiheadAttention(8, 2)(*[ones(5, 3, 8)] * 3, attn_mask=ones(3, 3))
torch.tensor([[1, 2, 3], [4, 5]])
ones(5, 4).__setitem__(ids(3), ones(2, 4))
ones(5).__setitem__(ids(3), ones(2))
ones(2, 3, 4).permute(0, 2, 3, 1)
ones(2, 3).gather(1, ids(2))
Head(10).load_state_dict(Head(100).state_dict())
net(10).load_state_dict(net(2).state_dict())
net(10).load_state_dict({"module." + key: value for key, value in net(10).state_dict().items()})
Head(10).load_state_dict({**Head(10).state_dict(), "extra": ones(1)})
ones(32, 10) + ones(32)
ones(2, 511) + ones(2, 512)
torch.mm(ones(2, 3, 4), ones(4, 5))
torch.bmm(ones(3, 4), ones(4, 5))
ones(0, 4).view(0, -1)
torch.cat([ones(()), ones(())])
torch.tensor([ones(3), ones(3)])
nn.GroupNorm(4, 16)(ones(2, 18, 3))
pack_padded_sequence(ones(5, 2), ids(2, 1) + 1)
F.binary_cross_entropy(ones(16), ids(16))
ones(3, 4)[ids(2), ids(3)]
ones(3, 4)[ones(2)]
ones(3, 4).gather(1, ids(5, 2))
ones(3, 4).topk(5)
ones(4, 3).expand(3)
ids(4).mean()
(ones(4) > 0).mean()
ones(4, 3).scatter(1, ids(4, 2), ones(4, 1))
ones(4, 3).index_select(0, ids(2, 2))
torch.view_as_complex(ones(2, 8))
torch.cat([ones(1, 4, 56, 56), ones(1, 4, 57, 57)], 1)
ones(2, 3, 4).t()
ones(3, 10).split([3, 3], 1)
ones(3, 4).unflatten(1, (3, 2))
F.one_hot(ids(3) + 5, 5)
nn.MultiheadAttention(8, 2)(*[ones(5, 2, 8)] * 3, key_padding_mask=ids(5, 2).bool())
nn.MultiheadAttention(8, 2)(*[ones(5, 2, 8)] * 3, key_padding_mask=ids(2, 4).bool())
torch.einsum("bij,bjk->bik", ones(2, 3, 4), ones(2, 5, 6))
torch.einsum("bij,bjk->bik", ones(2, 3, 4), ones(4, 6))
F.interpolate(ones(3, 8, 8), size=(4, 4))
nn.Linear(2, 2)(nn.LSTM(2, 2)(ones(3, 1, 2)))
ones(3, requires_grad=True).backward()
ones(()).backward()
ones(3, requires_grad=True).add_(1)
y = ones(4, 7, requires_grad=True).sigmoid(); y += 1; y.sum().backward()
y = ones((), requires_grad=True).exp(); y.backward(); y.backward()
"""


def raised_by(program):
    try:
        exec(program, {})
    except (AssertionError, AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"
    return None


messages = [raised_by(PRELUDE + mistake) for mistake in MISTAKES.strip().splitlines()]
(HERE / "messages.json").write_text(json.dumps(messages, indent=0) + "\n", encoding="utf-8")
faults = [(message, again) for message in messages if (again := raised_by(program_for(message, ""))) != message]
for message, again in faults:
    print(f"pasted: {message}\nraises: {again}\n")
sys.exit(bool(faults))
