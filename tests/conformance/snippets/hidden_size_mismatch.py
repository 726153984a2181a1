import torch
import torch.nn as nn
rnn = nn.LSTM(input_size=10, hidden_size=20, num_layers=2, batch_first=True)
input = torch.randn(5, 3, 10)
h0, c0 = torch.randn(2, 3, 20), torch.randn(2, 3, 20)
print([tuple(w.shape) for w in rnn.all_weights[0]])
output, (hn, cn) = rnn(input, (h0, c0))
