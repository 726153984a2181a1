# np.save keeps Fortran order but no other strides; np.savez names its arrays.
import io
import os
import numpy as np

a = np.arange(6).reshape(2, 3)
for array in [a, a.T, a[:, ::2], a[::-1], np.float32(2.5), [True, False]]:
    np.save("one", array)
    back = np.load("one.npy")
    print(repr(back), back.strides, os.path.getsize("one.npy"))
np.savez("many", a, k=np.ones(1))
np.savez_compressed("small.npz", z=np.zeros(300))
with np.load("many.npz") as many:
    print(many, many.files, list(many.keys()), many["arr_0"], "k" in many, dict(many))
print(np.load("small.npz")["z"].shape)
buffer = io.BytesIO()
np.save(buffer, a[0])
print(buffer.getvalue())
for attempt in [lambda: np.load("many.npz")["q"], lambda: np.load("one"), lambda: np.savez("y", a, arr_0=a)]:
    try:
        attempt()
    except Exception as e:
        print(type(e).__name__, e)
