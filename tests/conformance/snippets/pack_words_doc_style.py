import torch
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, PackedSequence
a, b, c = torch.tensor([1, 2, 3]), torch.tensor([4, 5]), torch.tensor([6])
p = pack_sequence([c, a, b], enforce_sorted=False)
doubled = PackedSequence(p.data * 2, p.batch_sizes, p.sorted_indices, p.unsorted_indices)
print(pad_packed_sequence(doubled, batch_first=True))
print(p._fields, p._replace(data=p.data + 1).data, p.float().data.dtype)
for t, chunk in enumerate(p.data.split(p.batch_sizes.tolist())):
    print("step %d: %s" % (t, chunk))
