import torch
import numpy as np
series = np.linspace(0, 1, 8)
def create_dataset(data, lookback):
    X, y = [], []
    for i in range(len(data) - lookback):
        X.append(data[i:i + lookback])
        y.append(data[i + lookback])
    return torch.tensor(np.array(X), dtype=torch.float32), torch.tensor(y)
X, y = create_dataset(series, 3)
print(X.unsqueeze(-1).shape, y)
print(torch.as_strided(torch.from_numpy(series), (5, 3), (1, 1)))
