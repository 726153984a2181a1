# What does NumPy say to the usual mistakes?
import numpy as np

a = np.arange(6).reshape(2, 3)
np.random.seed(0)
put = a.__setitem__
for mistake in (
    lambda: a.reshape(4, -1),
    lambda: a.reshape(-1, 4),
    lambda: a.reshape(4),
    lambda: a.reshape(-1, -1),
    lambda: a.reshape(2.0, 3),
    lambda: int(a),
    lambda: bool(a),
    lambda: a.item(),
    lambda: a.transpose(0),
    lambda: a.swapaxes(0, 3),
    lambda: a.squeeze(0),
    lambda: a.sum(2),
    lambda: a + a.T,
    lambda: np.broadcast_to(a, (3, 3)),
    lambda: np.broadcast_to(a, (2, 3)).fill(0),
    lambda: np.concatenate([a, a.T]),
    lambda: np.concatenate([a, a[0]]),
    lambda: np.concatenate(a, a),
    lambda: np.stack([a, a.T]),
    lambda: np.split(a, 2, 1),
    lambda: a @ a,
    lambda: a.dot(a),
    lambda: np.ones((2, 2, 3)) @ np.ones((3, 3, 2)),
    lambda: a[2],
    lambda: a[0, 0, 0],
    lambda: a[0.5],
    lambda: a[a * 1.0],
    lambda: a[a[0] > 0],
    lambda: a[[0, 1], [0, 1, 2]],
    lambda: a[:, [3]],
    lambda: a[0, 0][0],
    lambda: put(0, [1, 2]),
    lambda: put([0], [1, 2]),
    lambda: put(a > 1, [1, 2]),
    lambda: put((0, 0), a[0]),
    lambda: a.__iadd__(1.5),
    lambda: a[0].__iadd__(a),
    lambda: -(a > 1),
    lambda: ~(a / 2),
    lambda: a**-1,
    lambda: np.zeros(0).max(),
    lambda: np.zeros(2, 3),
    lambda: np.array(1, 2, 3),
    lambda: np.zeros(-1),
    lambda: np.array([[1], [1, 2]]),
    lambda: np.array([300], np.uint8),
    lambda: len(a.sum()),
    lambda: a.shape(),
    lambda: np.random.rand((2, 3)),
    lambda: np.random.randint(3, 3),
    lambda: np.random.choice(3, 5, False),
    lambda: np.pad(a, ((1, 1),) * 3),
):
    try:
        print(mistake())
    except Exception as error:
        print(type(error).__name__, error)
