import torch
from torch import LongTensor
from torch.nn import Embedding, LSTM
from torch.autograd import Variable
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
torch.manual_seed(1)
seqs = ['strides', 'pad', 'views']
vocab = ['<pad>'] + sorted(set([char for seq in seqs for char in seq]))
vectorized = [[vocab.index(tok) for tok in seq] for seq in seqs]
embed = Embedding(len(vocab), 4)
lstm = LSTM(input_size=4, hidden_size=5, batch_first=True)
seq_lengths = LongTensor(list(map(len, vectorized)))
seq_tensor = Variable(torch.zeros((len(vectorized), seq_lengths.max()))).long()
for idx, (seq, seqlen) in enumerate(zip(vectorized, seq_lengths)):
    seq_tensor[idx, :seqlen] = LongTensor(seq)
seq_lengths, perm_idx = seq_lengths.sort(0, descending=True)
seq_tensor = seq_tensor[perm_idx]
packed_input = pack_padded_sequence(embed(seq_tensor), seq_lengths.cpu().numpy(), batch_first=True)
packed_output, (ht, ct) = lstm(packed_input)
output, input_sizes = pad_packed_sequence(packed_output, batch_first=True)
print(seq_tensor, input_sizes)
print(ht[-1])
