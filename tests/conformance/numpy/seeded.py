# Are the seeded numbers NumPy's own?
import numpy as np

np.random.seed(42)
print(np.random.rand(), np.random.rand(2, 2), np.random.randn(3), np.random.randn(), np.random.random((1, 2)))
print(np.random.randint(10), np.random.randint(-5, 5, (2, 3)), np.random.randint(2**40, size=2), np.random.randint(1, size=2))
for dtype in (np.uint8, np.int16, np.int32):
    print(repr(np.random.randint(0, 200, 7, dtype=dtype)))
print(np.random.randint(2, size=40, dtype=bool), np.random.uniform(-1, 3, 2), np.random.normal(5, [1, 2]), np.random.normal())
deck, rows = list("abcde"), np.arange(8).reshape(4, 2)
np.random.shuffle(deck)
np.random.shuffle(rows)
print(deck, rows, np.random.permutation(6), np.random.permutation(rows))
print(np.random.choice(5), repr(np.random.choice([4, 5, 6])), np.random.choice(9, (2, 2)), np.random.choice(9, 4, replace=False))
print(np.random.choice(3, 6, p=[0.1, 0.2, 0.7]), np.random.choice(4, 3, False, [0.7, 0.1, 0.1, 0.1]))
own = np.random.RandomState(7)
print(own.randn(2).astype(np.float32), own.randint(0, 9, size=3), np.random.rand(1))
