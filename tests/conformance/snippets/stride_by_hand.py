import torch
from functools import reduce
import operator
def contiguous_strides(shape):
    return tuple(reduce(operator.mul, shape[i + 1:], 1) for i in range(len(shape)))
x = torch.arange(24).reshape(2, 3, 4)
assert contiguous_strides(x.shape) == x.stride()
y = x.permute(1, 2, 0)
i = (2, 1, 1)
print(y[i], x.flatten()[sum(a * b for a, b in zip(i, y.stride()))])
print(x.shape.numel(), x.shape[::-1], list(x.shape) == [2, 3, 4], y.movedim(-1, 0).is_contiguous())
