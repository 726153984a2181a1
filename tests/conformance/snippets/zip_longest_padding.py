import itertools
import torch
batch = [[5, 6, 2], [7, 2], [8, 9, 3, 2]]
batch.sort(key=len, reverse=True)
padded = torch.LongTensor(list(itertools.zip_longest(*batch, fillvalue=0)))
mask = torch.BoolTensor([[int(t != 0) for t in row] for row in padded.tolist()])
print("input_variable:", padded)
print("mask:", mask, padded.masked_select(mask))
print(torch.nn.utils.rnn.pack_padded_sequence(padded, torch.tensor([len(b) for b in batch]).to("cpu")))
