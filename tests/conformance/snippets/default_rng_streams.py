import numpy as np
for seed in (0, 42, 2**40 + 5):
    rng = np.random.default_rng(seed)
    print(rng.random(), rng.random((2, 2)), rng.integers(0, 10, size=5), repr(rng.integers(7)))
    print(rng.standard_normal(4), rng.normal(2, 3, (1, 3)), rng.uniform(-1, 1, 2), rng.random(3, dtype=np.float32))
    print(rng.permutation(6), rng.integers(1, 2**40, 2), rng.integers(1, 6, 4, endpoint=True))
normals = np.random.default_rng(7).standard_normal(900)
print(normals[-3:], normals.min().round(6), normals.max().round(6))
