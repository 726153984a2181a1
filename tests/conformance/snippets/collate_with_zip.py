import torch
from torch.utils.data import Dataset, DataLoader
from torch.nn.utils.rnn import pad_sequence
class Toy(Dataset):
    def __init__(self):
        self.data = [(torch.arange(1, n + 1), n % 2) for n in (3, 1, 4, 2, 5)]
    def __len__(self): return len(self.data)
    def __getitem__(self, i): return self.data[i]
def collate(batch):
    batch.sort(key=lambda x: len(x[0]), reverse=True)
    xs, ys = zip(*batch)
    return pad_sequence(xs, batch_first=True), torch.tensor(ys), [len(x) for x in xs]
torch.manual_seed(3)
for i, (x, y, n) in enumerate(DataLoader(Toy(), batch_size=2, shuffle=True, collate_fn=collate)):
    print(f"batch {i}:", x, y, n, sep="\n")
print(next(iter(DataLoader(Toy(), batch_size=1))))
