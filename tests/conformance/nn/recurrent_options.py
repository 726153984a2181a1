# Recurrent layers and cells with dropout, unbatched input and wrong states.
import torch
import torch.nn as nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

def facts(t):
    flat = t.detach().flatten()
    return tuple(t.shape), t.stride(), type(t.grad_fn).__name__, flat[:3], flat[-2:]

torch.manual_seed(0)
x = torch.randn(3, 2, 2)
packed = pack_padded_sequence(x, [3, 2])
for kind in [nn.RNN, nn.GRU, nn.LSTM]:
    for batch_first in [False, True]:
        net = kind(2, 3, 2, dropout=0.5, bidirectional=True, batch_first=batch_first)
        net.flatten_parameters()
        print(net, facts(net(x)[0]), facts(net(x[0])[0]), facts(net(packed)[0].data), facts(net.eval()(x)[0]), sep="\n")
    print(len(net.all_weights), net.mode, net(x[:, :0].transpose(0, 1))[0].shape)
lstm, gru = nn.LSTM(2, 3), nn.GRU(2, 3)
h = torch.zeros(1, 2, 3)
attempt(
    lambda: facts(nn.RNN(2, 3, 1, "relu")(x, h)[0]),
    lambda: facts(nn.LSTM(2, 3, proj_size=2, batch_first=True)(x)[0]),
    lambda: facts(nn.LSTM(2, 3, batch_first=True).double()(x.double())[0]),
    lambda: facts(lstm(x, [h, h])[1][1]),
    lambda: facts(lstm(x[:, 0], (h[:, 0], h[:, 0]))[1][1]),
    lambda: facts(lstm(pack_padded_sequence(x, [2, 3], enforce_sorted=False), (h + 1, h))[1][0]),
    lambda: lstm(x, h),
    lambda: lstm(x, (h, h[..., :2])),
    lambda: lstm(x, (h, h, h)),
    lambda: lstm(x[:, 0], (h, h)),
    lambda: gru(x, (h, h)),
    lambda: gru(x[:, 0], h),
    lambda: gru(x, h.double()),
    lambda: gru([1.0]),
    lambda: gru((x, h)),
    lambda: gru(packed, h[:, :1]),
    lambda: lstm(packed, (torch.zeros(1, 4, 3), torch.zeros(1, 4, 3))),
    lambda: lstm(packed, (torch.zeros(2, 2, 3), torch.zeros(2, 2, 3))),
    lambda: lstm(packed, (torch.zeros(1, 2, 4), torch.zeros(1, 2, 4))),
    lambda: lstm(packed.double()),
    lambda: lstm(packed.long()),
    lambda: lstm(pack_padded_sequence(x, [4, 4])),
    lambda: lstm(pack_padded_sequence(x, [4, 2])),
    lambda: lstm(pack_padded_sequence(x[..., 0], [3, 3])),
    lambda: nn.LSTM(2),
    lambda: nn.LSTM(2, 3, bidirectional=1),
    lambda: facts(nn.RNNCell(2, 3, nonlinearity="relu")(x[0])),
    lambda: facts(nn.GRUCell(2, 3, bias=False)(x[0, 0], h[0, 0])),
    lambda: facts(nn.LSTMCell(2, 3)(x[0, 0])[1]),
    lambda: (nn.RNNCell(2, 3, False, "relu"), nn.LSTMCell(2, 3)),
    lambda: nn.GRUCell(2, 3)(x),
    lambda: nn.GRUCell(2, 3)(x[0], h),
    lambda: nn.LSTMCell(2, 3)(x[0], (h, h)),
    lambda: nn.LSTMCell(2, 3)(x[0], (h[0, :1], h[0])),
    lambda: nn.LSTMCell(4, 3)(x[0]),
)
