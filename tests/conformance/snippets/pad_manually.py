import torch
import torch.nn.functional as F
seqs = [torch.ones(n, 2) * n for n in (3, 1, 2)]
max_len = max(s.size(0) for s in seqs)
out = seqs[0].new_full((len(seqs), max_len) + seqs[0].shape[1:], -1)
for i, s in enumerate(seqs):
    out[i, :s.size(0), ...] = s
print(torch.equal(out, torch.stack([F.pad(s, (0, 0, 0, max_len - len(s)), value=-1) for s in seqs])))
torch.stack(seqs)
