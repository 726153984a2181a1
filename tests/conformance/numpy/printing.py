# How does NumPy print floats, scalars, long rows and large arrays?
import numpy as np

for values in ([0.1, 2.5, -30], [1e-5, 1], [1e8, 1.5], [1, 1001.5], [np.nan, 1.25, -np.inf], [np.nan], [0, -0.0], [1e100, 1e-7], [1 / 3, 2 / 3]):
    for dtype in (np.float64, np.float32):
        print(np.array(values, dtype), repr(np.array(values, dtype)))
print(repr(np.arange(40)), np.arange(2000), repr(np.arange(3000).reshape(3, 10, 100) / 7), sep="\n")
print(repr(np.arange(17, dtype=np.int32) * 3), repr(np.zeros((0, 3))), repr(np.array([])), repr(np.array(2.0)), np.array(2.0))
print(repr(np.array([True, True])), repr(np.array(True)), repr(np.ones((2, 1, 2, 2), np.uint8)))
print([np.float64(1.5), np.int64(3), np.float32(0.1), np.float16(1000), np.bool_(1), np.float32(1e-4), np.uint8(7)])
print(np.float32(0.1), f"{np.float32(0.1)} {np.float64(2):.2f} {np.int64(4):3d}", "%d %.1f" % (np.int32(3), np.float32(2)))
with np.printoptions(precision=3, suppress=True):
    print(np.array([1e-6, np.pi, 2000]))
np.set_printoptions(threshold=5, edgeitems=2, linewidth=30)
print(repr(np.linspace(0, 1, 9)))
np.set_printoptions(threshold=1000, edgeitems=3, linewidth=75)
a = np.ones(2, "f4")
print(a.dtype, repr(a.dtype), a.dtype == np.float32, a.dtype == "float64", type(a), type(a[0]), type(a.dtype), np.int64)
print(a.flags, a.itemsize, a.nbytes, np.finfo(np.float32).eps, np.iinfo(np.int8).min)
zeros = np.array([-0.0, -0.0, 0.0, -0.0])
print(zeros.cumsum(), zeros[:2].sum(), zeros[:1].sum(), zeros.astype("f4").reshape(2, 2).cumsum(0))
print(np.array([2.0, -2.0, 2.5, np.nan])[:, None] % np.array([1.0, -1.0, -np.inf]), np.float32(2) % -1, zeros % 1)
