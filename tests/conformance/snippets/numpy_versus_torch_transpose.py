import numpy as np
import torch
a = np.zeros((2, 3, 4), dtype='float32')
t = torch.from_numpy(a)
print(a.T.shape, np.transpose(a, (1, 0, 2)).strides, t.transpose(1, 0).stride(), a.size, t.size())
t.add_(1)
print(a.sum(axis=(0, 1)), np.expand_dims(a, 0).ndim, type(t.numpy()))
t.transpose(1, 0, 2)
