# Do NumPy's scalars work wherever Python's numbers do?
import math
import numpy as np

a = np.array([3, 1, 2])
n, half = a.max(), a.mean() / 4
print(isinstance(n, int), isinstance(half, float), isinstance(n, np.integer), isinstance(n, np.ndarray), np.isscalar(n))
print(list(range(n)), [0] * n, n * [1], "abcd"[n], {3: "three"}[n], sorted(a), max(a), sum(a), list(zip(a, a.tolist())))
print(round(half), round(half, 2), int(half), float(n), math.sqrt(n), math.ceil(half), divmod(n, 2), -n, abs(-half), n.item())
print(repr(half + 1), repr(1 + half), repr(2.0 * half), repr(1.0 < half), half == 0.5, 0.5 == half, half.is_integer(), n in a, 7 in a)
print(repr(np.float32(1) + 1.5), repr(np.int8(100) + np.int8(100)), repr(np.int32(1) + np.float32(1)), repr(n / 2), repr(n // 0))
print(n.shape, n.ndim, n.dtype, repr(n.astype(float)), repr(np.prod((2, 3))), repr(np.ceil(7 / 2)), repr(np.sqrt(4)))
print(math.floor(half), math.trunc(half))
n += 1
print(n, a, a == None, np.float32([1, 2]), np.array([n, 2.5]), np.array([a, a * 2]), np.array([a, [4, 5, 6]]))
print(np.arange(0, 1, 0.25), np.arange(5, 0, -2), np.arange(3.0), np.linspace(0, 10, 4, dtype=int), np.eye(2, 3, 1))
print(repr((np.arange(1000) * 0.1).sum()), repr(np.linspace(0, 1, 333, dtype=np.float32).mean()), repr(np.arange(10.0).std()))
