import torch
import torch.nn.functional as F
from torch.nn.utils import rnn
def show(t, base=None):
    if not isinstance(t, torch.Tensor):
        print(type(t).__name__, len(t) if isinstance(t, (tuple, list)) else t)
        return [show(item, base) for item in t] if isinstance(t, (tuple, list)) else t
    shared = base is not None and t.numel() > 0 and (
        t.untyped_storage().data_ptr() == base.untyped_storage().data_ptr())
    print(tuple(t.shape), t.stride(), t.storage_offset(), t.is_contiguous(), "view" if shared else "own", t)
    return t
def fail(error):
    print(type(error).__name__, error)
print('=== arrays:0')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 1))).astype('float64').reshape((2, 1))
x = look(np.roll(x, 2, -2))
x = look(np.float32(1.5) >= x)
try: x[[True, True], :] += [1, 2]; print(x, base)
except Exception as e: fail(e)
x = look(np.diagonal(x, -1))
x = look(x.astype('bool'))
x[::-1] = 7; print(x, base)
print('=== arrays:1')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 1, 2, 3))).astype('bool').reshape((2, 1, 2, 3))
x = look(x.transpose([0, 2, 1, -1]))
x = look(x[::-2, :])
x = look(np.argsort(x, -3, 'stable'))
x = look(x[::-1, :, :])
x = look(np.broadcast_to(x, (2, 1, 2, 3, 3)))
try: x[[True, True], ::-1, ::-1, 1] += 7; print(x, base)
except Exception as e: fail(e)
print('=== arrays:2')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 0))).astype('uint8').reshape((2, 0))
x = look(x.T)
x[0:] = x[..., :1]; print(x, base)
x[:0:-2] = [1, 2]; print(x, base)
try: x = look(np.squeeze(x, -2))
except Exception as e: fail(e)
x = look(np.reshape(x, [3, 0]))
x = look(x)
print('=== arrays:3')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2,))).astype('float64').reshape((2,))
try: x = look(np.squeeze(x, 1))
except Exception as e: fail(e)
x = look(np.reshape(x, [1, 1, 2, -1]))
x = look(x + 0.37)
x = look(x % x.copy())
try: x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 1))
except Exception as e: fail(e)
try: x = look(np.diag(x, 1))
except Exception as e: fail(e)
print('=== arrays:4')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2,))).astype('int32').reshape((2,))
x = look(x.reshape([1, 2], order='A'))
x = look(np.dot(x.T, x))
x = look(x @ x)
x = look(x[:])
x[:, None, np.array([[-1, 0]]).T] = 7; print(x, base)
x = look(np.tile(x, (1, 1, 1)))
print('=== arrays:5')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 2))).astype('float16').reshape((1, 2))
x = look(np.repeat(x, 1, 1))
x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 1))
x = look(x * 1e-3)
x = look(x.argmax(axis=None, keepdims=False))
print('=== arrays:6')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2,))).astype('float64').reshape((2,))
try: x = look(np.split(x, 3, 0))
except Exception as e: fail(e)
x[::-1, ...] = x[..., :1]; print(x, base)
x = look(np.concatenate([x, x.copy()], -1))
x = look(x.T)
x = look(x @ x.T)
print('=== arrays:7')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2, 2))).astype('float32').reshape((2, 2, 2))
x[::-1] = x[..., :1]; print(x, base)
x = look(np.take(x, [0, -1], None))
x = look(x + np.full((1,), 1, 'float32', 'F'))
x = look(x.reshape([-1], order='C'))
x = look(np.swapaxes(x, 0, -1))
x = look(abs(x))
print('=== arrays:8')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2))).astype('int16').reshape((2, 2))
x = look(np.stack([x, x.copy()], -2))
x[1, ::-1] += 7; print(x, base)
x = look(x.T)
x = look(np.pad(x, (0, 2), 'wrap'))
x = look(x.min(axis=None, keepdims=False))
print('=== arrays:9')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2,))).astype('int16').reshape((2,))
x = look(x + x)
x = look(x @ x)
print('=== arrays:10')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1,))).astype('float32').reshape((1,))
x = look(np.roll(x, 2, None))
x = look(x.cumsum(-1))
try: x[0, ...] = [1, 2]; print(x, base)
except Exception as e: fail(e)
x = look(x @ x)
print('=== arrays:11')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((5, 2, 2))).astype('bool').reshape((5, 2, 2))
x = look(np.pad(x, 1, 'wrap'))
print('=== arrays:12')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((4, 2))).astype('float64').reshape((4, 2))
x = look(x.max(axis=1, keepdims=False))
x = look(np.swapaxes(x, -1, -1))
x = look(np.split(x, [1, 3], 0))
try: x[:, ...] += [1, 2]; print(x, base)
except Exception as e: fail(e)
x = look(np.broadcast_to(x, (2, 1)))
x = look(x.transpose([-2, 1]))
print('=== arrays:13')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2))).astype('float16').reshape((2, 2))
x[::-1] += x[..., :1]; print(x, base)
x[:] = [1, 2]; print(x, base)
x = look(x.astype('float32'))
x = look(np.moveaxis(x, 1, 0))
x = look(np.pad(x, (0, 2), 'wrap'))
x = look(x.transpose([1, 0]))
print('=== arrays:14')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((5, 1, 2))).astype('int16').reshape((5, 1, 2))
x = look(x[x > 1])
x = look(x[::-1, None])
x = look(np.delete(x, [0, -1], None))
x = look(np.reshape(x, [1, 1, 2, 3]))
x = look(np.array_split(x, [1], -2))
x[:, :-1:-2] = x[..., :1]; print(x, base)
print('=== arrays:15')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 2))).astype('float64').reshape((1, 2))
x = look(x[0])
x[:, ...] += 7; print(x, base)
x = look(x[::2])
x = look(np.expand_dims(x, 0))
x = look(x.reshape([1], order='C'))
try: x[:, ..., None] = [1, 2]; print(x, base)
except Exception as e: fail(e)
print('=== arrays:16')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 3, 3))).astype('uint8').reshape((2, 3, 3))
x = look(np.tile(x, (1, 1, 1)))
x[::-1, [0, -2], None, :, ...] += 7; print(x, base)
x = look(x.argmax(axis=None, keepdims=True))
x = look(x.transpose([2, 0, 1]))
x = look(np.concatenate([x, x], 1))
x = look(-1 / x)
print('=== arrays:17')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 4, 2, 1))).astype('int32').reshape((2, 4, 2, 1))
try: x = look(np.diag(x, 1))
except Exception as e: fail(e)
try: x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 4))
except Exception as e: fail(e)
x = look(np.where(x > 2, x, -1))
try: x = look(np.squeeze(x, 0))
except Exception as e: fail(e)
x = look(x.T)
x = look(x.flatten('F'))
print('=== arrays:18')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((4, 3))).astype('float32').reshape((4, 3))
x = look(x.astype('float32'))
x = look(np.swapaxes(x, -2, 1))
x = look(np.moveaxis(x, -1, -1))
x = look(x.T)
try: x = look(np.concatenate([x, x.T], -2))
except Exception as e: fail(e)
try: x = look(np.split(x, [1], 2))
except Exception as e: fail(e)
print('=== arrays:19')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 1, 1, 3))).astype('float32').reshape((1, 1, 1, 3))
x = look(x.transpose([2, 1, 0, 3]))
x = look(np.pad(x, 1, 'reflect'))
print('=== arrays:20')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2, 3))).astype('int16').reshape((2, 2, 3))
x = look(x[x > 1])
x = look(np.pad(x, (0, 2), 'reflect'))
x = look(np.delete(x, 0, None))
x = look(np.delete(x, [0, -1], 0))
x = look(x[0])
print('=== arrays:21')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 3, 1))).astype('int8').reshape((1, 3, 1))
x = look(x.cumsum(-1))
x = look(np.delete(x, 0, None))
x = look(np.swapaxes(x, -1, 0))
x = look(np.expand_dims(x, -1))
x = look(x.transpose([0, 1]))
x = look(x.cumsum(None))
print('=== arrays:22')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((3, 3))).astype('float64').reshape((3, 3))
x = look(x[-1, ...])
x = look(x * x.copy())
x = look(x // np.full((), 3, 'int8', 'C'))
x = look(np.pad(x, (0, 2), 'edge'))
x = look(np.broadcast_to(x, (2, 5)))
try: x = look(np.split(x, 2, -1))
except Exception as e: fail(e)
print('=== arrays:23')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2, 5))).astype('float32').reshape((2, 2, 5))
x = look(x < -1)
x = look(x < x.copy())
x = look(x[[0, 0], 3:2:-1, ...])
x = look(np.atleast_2d(x))
try: x = look(np.squeeze(x, -1))
except Exception as e: fail(e)
x = look(np.delete(x, [0, -1], -3))
print('=== arrays:24')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 5, 1, 2))).astype('int8').reshape((2, 5, 1, 2))
x = look(x.transpose([3, 0, 1, 2]))
x = look(x.std(axis=None, keepdims=False))
print('=== arrays:25')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 4, 1))).astype('float64').reshape((1, 4, 1))
x = look(x.T)
x = look(np.broadcast_to(x, (2, 1, 4, 1)))
try: x = look(np.reshape(x, [5]))
except Exception as e: fail(e)
try: x = look(x @ x)
except Exception as e: fail(e)
try: x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 3))
except Exception as e: fail(e)
x = look(x.flatten('A'))
print('=== arrays:26')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((3, 4))).astype('int32').reshape((3, 4))
x = look(np.expand_dims(x, -2))
x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 2))
x = look(x[::-2, [True], [True, True, True], 3:-1])
x = look(x[x > 5])
x = look(np.swapaxes(x, 0, -1))
try: x[:] = [1, 2]; print(x, base)
except Exception as e: fail(e)
print('=== arrays:27')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 4))).astype('uint8').reshape((2, 4))
x = look(np.tril(x, -1))
x = look(np.roll(x, 1, None))
x = look(np.where(x > 2, x, x))
x = look(x.astype('bool'))
x = look(np.delete(x, 0, None))
x = look(x[::-1])
print('=== arrays:28')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 6))).astype('float64').reshape((2, 6))
x = look(np.moveaxis(x, 1, -1))
x = look(x.astype('float32'))
x = look(x.transpose([0, 1]))
x = look(np.diag(x, -1))
x = look(np.pad(x, 1, 'edge'))
x = look(np.where(x > 2, x, np.int64(3)))
print('=== arrays:29')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 3, 3))).astype('float64').reshape((2, 3, 3))
x = look(2 / x)
x = look(x.reshape([2, 9], order='F'))
x = look(x.reshape([18], order='C'))
x = look(np.swapaxes(x, -1, -1))
x = look(np.dot(x.T, x))
print('=== arrays:30')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((3,))).astype('int64').reshape((3,))
x = look(np.reshape(x, [1, -1, 3]))
x = look(x.reshape([1, 1, 3], order='C'))
x = look(np.array_split(x, 2, -1))
try: x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 0))
except Exception as e: fail(e)
x[:-2, [0, -1]] = x[..., :1]; print(x, base)
x = look(x.T)
print('=== arrays:31')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2, 1, 2))).astype('int64').reshape((2, 2, 1, 2))
x = look(-1 + x)
try: x = look(np.concatenate([x, x.T], 2))
except Exception as e: fail(e)
x[:, :, ::-1] = 7; print(x, base)
x = look(np.ascontiguousarray(x))
x = look(x.copy() - x)
x = look(np.pad(x, 1, 'reflect'))
print('=== arrays:32')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 3))).astype('float32').reshape((1, 3))
x = look(np.tril(x, 0))
try: x = look(np.flip(x, -3))
except Exception as e: fail(e)
x = look(np.dstack((x, x)))
x[np.array([[-1, -1]]).T, [True, False, False], ::-1] += [1, 2]; print(x, base)
try: x[0, :] += x[..., :1]; print(x, base)
except Exception as e: fail(e)
x = look(np.tril(x, -1))
print('=== arrays:33')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 3))).astype('int64').reshape((2, 3))
x = look(np.float32(1.5) - x)
try: x[3:] = x[..., :1]; print(x, base)
except Exception as e: fail(e)
x = look(np.lib.stride_tricks.sliding_window_view(x, 2, -1))
x = look(x.copy('F'))
x = look(x.flatten('F'))
x = look(np.concatenate([x, x], 0))
print('=== arrays:34')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((6, 2))).astype('int32').reshape((6, 2))
x = look(np.broadcast_to(x, (2, 6, 2)))
x = look(np.broadcast_to(x, (2, 2, 6, 2)))
x = look(np.split(x, 2, 2))
x = look(np.repeat(x, 1, None))
x = look(x & -1)
x = look(np.tile(x, (1, 1, 1)))
print('=== arrays:35')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((6, 2))).astype('float16').reshape((6, 2))
x = look(np.swapaxes(x, 0, 1))
x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 0))
try: x = look(np.squeeze(x, 2))
except Exception as e: fail(e)
x = look(np.broadcast_to(x, (2, 3, 6, 2)))
x = look(np.where(x > 2, x, 2))
try: x = look(x @ x)
except Exception as e: fail(e)
print('=== arrays:36')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2, 1, 3))).astype('float16').reshape((2, 2, 1, 3))
x[::-1, ::-1, ::-1, ..., [False, True, False]] = x[..., :1]; print(x, base)
x = look(np.broadcast_to(x, (2, 2, 2, 1, 3)))
x = look(np.reshape(x, [8, 3]))
x = look(np.roll(x, 2, -2))
x = look(x.copy('K'))
x = look(np.reshape(x, [24]))
print('=== arrays:37')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 3, 3))).astype('int16').reshape((2, 3, 3))
x = look(x[:2:-2])
x = look(x.cumsum(None))
x = look(np.flip(x, -1))
x = look(x.cumsum(0))
try: x[..., [0, 0]] = 7; print(x, base)
except Exception as e: fail(e)
try: x = look(np.lib.stride_tricks.sliding_window_view(x, 2, 0))
except Exception as e: fail(e)
print('=== arrays:38')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((6, 2, 2))).astype('bool').reshape((6, 2, 2))
x = look(x.flatten('A'))
x = look(x.transpose([0]))
x = look(np.array_split(x, 2, -1))
x = look(x.reshape([2, 2, 3], order='A'))
x = look(x.ravel('F'))
x = look(np.sqrt(x))
print('=== arrays:39')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1,))).astype('float32').reshape((1,))
x = look(x.copy('K'))
x = look(np.dot(x.T, x))
print('=== arrays:40')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 3, 1))).astype('bool').reshape((1, 3, 1))
x = look(x[::-2, ::-2, :])
x = look(x.transpose([2, -2, -3]))
try: x = look(x @ x)
except Exception as e: fail(e)
x = look(np.triu(x, -1))
x = look(x.astype('uint8'))
x = look(x.astype('float64'))
print('=== arrays:41')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 4, 2, 1))).astype('uint8').reshape((2, 4, 2, 1))
x = look(np.sort(x, 1, 'stable'))
x = look(x[1, ::-1])
x = look(np.tile(x, 1))
x = look(np.flip(x, -1))
x = look(x[[True, True, True, True]])
x = look(np.int64(3) >= x)
print('=== arrays:42')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2, 1))).astype('float64').reshape((2, 2, 1))
try: x[::-1] = [1, 2]; print(x, base)
except Exception as e: fail(e)
x = look(x.transpose([1, 2, 0]))
x[:, :, ...] += 7; print(x, base)
x = look(np.where(x > 2, x, 0.37))
x[None, :] = x[..., :1]; print(x, base)
x = look(np.reshape(x, [4, 1]))
print('=== arrays:43')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((3, 3))).astype('int32').reshape((3, 3))
x = look(np.delete(x, [0, -1], -2))
try: x = look(np.swapaxes(x, -2, -3))
except Exception as e: fail(e)
x = look(np.roll(x, 2, 1))
x = look(x[::-1, 0])
x = look(np.array_split(x, [1, 3], 0))
x = look(np.expand_dims(x, 0))
print('=== arrays:44')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((6,))).astype('int64').reshape((6,))
x = look(x.cumsum(None))
x = look(np.triu(x, 0))
x = look(x + np.full((6,), 2, 'int8', 'C'))
x = look(x.ravel('C'))
x = look(np.array_split(x, 3, -1))
x = look(np.argsort(x, -1, 'stable'))
print('=== arrays:45')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2,))).astype('float16').reshape((2,))
x = look(np.sqrt(x))
x = look(np.moveaxis(x, 0, -1))
x = look(x.astype('float32'))
x = look(np.tile(x, 2))
x[..., -1] += 7; print(x, base)
x = look(x.copy('K'))
print('=== arrays:46')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((4, 3, 2))).astype('float32').reshape((4, 3, 2))
x = look(np.broadcast_to(x, (2, 4, 3, 2)))
try: x = look(np.dot(x.T, x))
except Exception as e: fail(e)
x = look(x[[-2, 0], :])
try: x[::-1, :-1, -1:] += x[..., :1]; print(x, base)
except Exception as e: fail(e)
x = look(np.pad(x, 1, 'wrap'))
print('=== arrays:47')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 3, 2))).astype('float64').reshape((2, 3, 2))
x = look(x[:])
x = look(np.roll(x, 2, None))
x[np.array([[1]]).T, ::2, :] += [1, 2]; print(x, base)
x[::-1, 1] = [1, 2]; print(x, base)
x = look(x.copy() + x)
x[:-1, 2:0] = [1, 2]; print(x, base)
print('=== arrays:48')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((3, 2, 1))).astype('float64').reshape((3, 2, 1))
x = look(x.T)
x = look(np.tile(x, 2))
x = look(x.transpose([2, 1, -3]))
try: x[[4, -5], ..., [True, True]] = [1, 2]; print(x, base)
except Exception as e: fail(e)
x = look(x - 0.37)
x = look(x.copy() - x)
print('=== arrays:49')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 5, 1))).astype('float32').reshape((2, 5, 1))
x = look(np.array_split(x, [1, 3], -3))
x = look(np.roll(x, 1, None))
try: x = look(np.split(x, 2, -3))
except Exception as e: fail(e)
x[:, :3] += 7; print(x, base)
try: x = look(np.diag(x, 0))
except Exception as e: fail(e)
x = look(np.concatenate([x, x], -2))
print('=== arrays:50')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 3, 1))).astype('float64').reshape((1, 3, 1))
x = look(np.flip(x, -3))
x = look(x.T)
x = look(x.astype('float32'))
x = look(np.reshape(x, [3, 1]))
x[[0]] = 7; print(x, base)
x = look(np.reshape(x, [3, 1, 1]))
print('=== arrays:51')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((4, 2))).astype('int64').reshape((4, 2))
x = look(np.column_stack((x, x)))
x = look(np.diagonal(x, 0))
x = look(np.reshape(x, [2, 1, -1]))
x = look(np.argsort(x, 1, 'stable'))
x = look(np.sqrt(x))
x = look(np.repeat(x, 2, None))
print('=== arrays:52')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((0, 2, 3, 2))).astype('float32').reshape((0, 2, 3, 2))
try: x = look(np.squeeze(x, -1))
except Exception as e: fail(e)
x = look(x[:, ::-1, -3])
x = look(np.int64(3) - x)
x[:, ::-1] = [1, 2]; print(x, base)
x = look(x.mean(axis=1, keepdims=True))
x = look(np.broadcast_to(x, (2, 0, 3, 2)))
print('=== arrays:53')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1,))).astype('int16').reshape((1,))
x = look(x.argmax(axis=None, keepdims=False))
print('=== arrays:54')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 4, 6))).astype('float64').reshape((1, 4, 6))
x = look(np.reshape(x, [2, 2, 6]))
x = look(np.broadcast_to(x, (2, 2, 2, 6)))
x = look(np.roll(x, 1, -3))
x = look(np.roll(x, 1, -2))
x = look(np.split(x, 2, -1))
x = look(np.swapaxes(x, -4, 0))
print('=== arrays:55')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 3, 2))).astype('float16').reshape((1, 3, 2))
x = look(x.T)
try: x = look(np.diag(x, -1))
except Exception as e: fail(e)
try: x[[0, -1]] = [1, 2]; print(x, base)
except Exception as e: fail(e)
x = look(np.sqrt(x))
x = look(x.reshape([6], order='A'))
x = look(x.reshape([6], order='F'))
print('=== arrays:56')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 4, 1))).astype('uint8').reshape((2, 4, 1))
try: x[0::-2] += x[..., :1]; print(x, base)
except Exception as e: fail(e)
try: x[-2::2, None] += x[..., :1]; print(x, base)
except Exception as e: fail(e)
x = look(np.concatenate([x, x], -3))
x = look(x.T)
try: x[::-1, [True, True, False, True], :1] += x[..., :1]; print(x, base)
except Exception as e: fail(e)
x = look(x.flatten('C'))
print('=== arrays:57')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((1, 3, 2))).astype('float16').reshape((1, 3, 2))
x = look(x[:-1:-1, :])
try: x = look(np.lib.stride_tricks.sliding_window_view(x, 2, -3))
except Exception as e: fail(e)
x = look(x.cumsum(None))
x = look(x[:])
x = look(np.tile(x, (2, 1)))
x = look(np.pad(x, (0, 2), 'constant'))
print('=== arrays:58')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((4, 1))).astype('int16').reshape((4, 1))
x = look(x.transpose([-1, 0]))
x = look(x.transpose([1, -2]))
x = look(x - np.int64(3))
x[:1:-2, None, ...] = 7; print(x, base)
x = look(np.broadcast_to(x, (2, 4, 3)))
try: x[[0, -1], ::-1] = 7; print(x, base)
except Exception as e: fail(e)
print('=== arrays:59')
import numpy as np
def look(a):
    if isinstance(a, (tuple, list)):
        return [look(item) for item in a][0]
    if isinstance(a, np.ndarray):
        print(a.shape, a.strides if a.size else "", a.flags.writeable, np.shares_memory(a, base))
    print(repr(a), a)
    return a
x = base = np.arange(np.prod((2, 2, 3))).astype('float64').reshape((2, 2, 3))
x = look(x.reshape([3, -1, 2, 2], order='C'))
x = look(x.reshape([12], order='C'))
try: x = look(np.squeeze(x, -1))
except Exception as e: fail(e)
x = look(x * 1e-3)
x = look(np.int64(3) + x)
x = look(np.reshape(x, [12, 1, 1]))
