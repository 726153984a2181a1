import numpy as np
a = np.arange(1, 13).reshape((3, 4), order='F')
print(a, a.strides)
print(a.flags)
print(a.ravel(order='K'), a.T.reshape(-1).base is None)
print(np.lib.stride_tricks.as_strided(np.arange(6), shape=(4, 3), strides=(8, 8)))
