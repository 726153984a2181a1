import torch
from collections import defaultdict, Counter
sents = ["the cat sat", "a dog", "the dog ran far", "hi"]
counter = Counter(w for s in sents for w in s.split())
stoi = {w: i + 1 for i, (w, _) in enumerate(counter.most_common())}
ids = [torch.tensor([stoi[w] for w in s.split()]) for s in sents]
padded = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True)
lengths = (padded != 0).sum(1)
order = torch.argsort(lengths, descending=True)
print(stoi, padded[order], order.argsort(), sep="\n")
