# A tutorial's model, from NumPy samples through a loader to a loss.
import torch
import torch.nn as nn
import torch.nn.functional as F
import numpy as np
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(0)
class Reviews(Dataset):
    def __init__(self, lengths):
        self.rows = [np.arange(1, n + 1) for n in lengths]
        self.labels = np.array(lengths) % 2

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        return self.rows[i], self.labels[i]

def collate(batch):
    rows, labels = zip(*batch)
    return pad_sequence([torch.from_numpy(r) for r in rows], batch_first=True), [len(r) for r in rows], torch.tensor(labels)

class Classifier(nn.Module):
    def __init__(self, vocabulary: int, width: int = 4) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocabulary, width, padding_idx=0)
        self.lstm = nn.LSTM(input_size=width, hidden_size=3, num_layers=2, dropout=0.1, bidirectional=True, batch_first=True)
        self.head = nn.Sequential(nn.Dropout(0.2), nn.Linear(12, 2))
        for name, weight in self.lstm.named_parameters():
            if "bias" in name:
                nn.init.constant_(weight, 0.0)
        self.embed.weight.data.uniform_(-0.1, 0.1)

    def forward(self, ids, lengths):
        out, (h, _) = self.lstm(pack_padded_sequence(self.embed(ids), lengths, batch_first=True, enforce_sorted=False))
        out, _ = pad_packed_sequence(out, batch_first=True)
        pooled = F.adaptive_max_pool1d(out.permute(0, 2, 1), 1).squeeze(2)
        return self.head(torch.cat([h[-2], h[-1], pooled], dim=1))

model = Classifier(np.int64(6)).to(torch.device("cuda" if torch.cuda.is_available() else "cpu"))
print(model)
for ids, lengths, labels in DataLoader(Reviews([2, 5, 3, 1, 4]), batch_size=3, shuffle=True, collate_fn=collate):
    print(ids, nn.CrossEntropyLoss()(model(ids, lengths), labels))
print(next(iter(DataLoader(Reviews([2, 2]), batch_size=2))))
