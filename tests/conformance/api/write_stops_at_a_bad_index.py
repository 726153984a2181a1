# An indexed write stores the elements before an index that is out of range.
import torch

x = torch.zeros(3)
try:
    x[torch.tensor([0, 5, 1])] = 7
except IndexError as error:
    print(error)
print(x)
