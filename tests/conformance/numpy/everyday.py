# Do the idioms of data preparation run as written?
import copy
import numpy as np
import torch
from numpy import array, newaxis

rows = [[4, 2, 9], [7], [1, 5]]
lengths = np.array([len(row) for row in rows])
padded = np.zeros((len(rows), lengths.max()), dtype="int32")
for i, row in enumerate(rows):
    padded[i, : len(row)] = row
order = np.argsort(-lengths)
mask = np.arange(max(lengths))[newaxis] < lengths[:, newaxis]
print(padded[order], order[::-1], np.argsort(order), mask.astype(np.float32), [rows[i] for i in order], np.median(lengths))
print(torch.nn.utils.rnn.pack_padded_sequence(torch.from_numpy(padded[order]), lengths[order], True).data)
print(np.eye(3)[lengths - 1], np.triu(np.ones((1, 3, 3)), k=1).astype("uint8"), np.triu_indices(3, 1))
angles = np.arange(3)[:, None] / np.power(10000, 2 * (np.arange(4) // 2) / np.float32(4))
angles[:, 0::2] = np.sin(angles[:, 0::2])
print(angles, np.exp(angles) / np.exp(angles).sum(-1, keepdims=True), np.linalg.norm(angles, axis=1).round(3))
image = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
chw = np.ascontiguousarray(image[:, :, ::-1].transpose(2, 0, 1)) / 255.0
print(chw.dtype, chw.strides, image.mean(axis=(0, 1)), (image + 250)[1, 0], image.max(), np.clip(image * 1.5, 0, 9)[0, 1])
grid = array([[1, 2], [3, 4]])
twin = copy.deepcopy(grid)
grid.T.flat[1] = 30
np.copyto(twin[0], 8)
print(grid, twin, list(grid.T.flat), grid.flat[1:3], list(np.ndenumerate(grid))[2], list(np.ndindex(2, 1)), list(reversed(grid)))
(a, b), _ = grid
print(a, b, f"{grid[0]} {grid.mean():.1f}", {"grid": grid}, (grid > 1) ** 2, np.maximum(grid, 2), np.add(grid, 1, out=twin), twin)
np.testing.assert_allclose(grid / 3 * 3, grid)
np.testing.assert_array_equal(grid.T.T, grid)
for name in ("float", "int", "Inf", "float_", "tensor"):
    try:
        getattr(np, name)
    except AttributeError as error:
        print(error)
