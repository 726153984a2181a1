import numpy as np
import torch
from torch.utils.data import TensorDataset, DataLoader
reviews = [[4, 2], [9, 8, 7, 6, 5], [1]]
features = np.zeros((len(reviews), 4), dtype=int)
for i, row in enumerate(reviews):
    features[i, -len(row):] = np.array(row)[:4]
loader = DataLoader(TensorDataset(torch.from_numpy(features), torch.tensor([0, 1, 1])), batch_size=2, drop_last=False)
print(len(loader))
for x, y in loader:
    print('Sample input size: ', x.size(), x, y)
