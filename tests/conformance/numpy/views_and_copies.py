# Which results share memory with the array that they came from?
import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

owner = np.arange(12)
a = owner.reshape(3, 4)
for b in (a.T, a[::-1, ::2], a[:, [0, 2]], a[[0, 2]], a[a > 5], a.T.reshape(-1), a.ravel(), a.flatten(), a[:, None], np.rot90(a)):
    print(b.shape, b.strides, b.base is owner, b.base is None, b.flags["C_CONTIGUOUS"], b.flags.f_contiguous)
print(np.shares_memory(owner[::2], owner[1::2]), np.may_share_memory(owner[::2], owner[1::2]))
print(np.asarray(a) is a, np.array(a) is a, np.ascontiguousarray(a) is a, a.astype(int, copy=False) is a)
print(as_strided(owner, (5, 3), (16, 8)), sliding_window_view(a, (2, 2)).strides, sep="\n")
print(np.array([[1, 2], [3, 4]], np.int16, order="F").ravel("K"), np.array([1, 256], np.int16).view(np.uint8))
row = a[1]
row *= 10
a[0, ::-1] = a[0]
a[[0, 0], [1, 1]] += 100
a[a == 8] = -1
a.T[3].fill(0)
print(owner)
for line in a:
    line.sort()
print(a, np.zeros((2, 3, 4))[0, :, [0, 1]].shape, a[np.ix_([0, 2], [1, 3])], np.where(a > 50), np.argwhere(a > 50))
print(np.unique([3, 1, 3], True, True, True), np.meshgrid([1, 2], [3, 4, 5]), np.unravel_index(a.argmax(), a.shape))
print(np.take_along_axis(a, np.argsort(-a, kind="stable"), 1), np.pad(a[:1], ((1, 0), (0, 2)), constant_values=9))
print(np.append(row, 1), np.diff(row), np.outer(row, [1, 2]), np.isin(row, [0]), np.bincount([1, 1, 3]), np.round(row / 7, 2))
print(np.allclose(a / 3 * 3, a), np.array_equal(a, a.T), a.trace(), np.count_nonzero(a), np.hsplit(a, 2)[1].strides)
