# What do tensors and arrays share, and where is one accepted for the other?
import numpy as np
import torch

a = np.arange(6.0).reshape(2, 3)
shared, viewed, copy = torch.from_numpy(a.T), torch.as_tensor(a), torch.tensor(a)
a += 1
print(shared, shared.stride(), viewed, copy, sep="\n")
t = torch.arange(6).view(2, 3)
back = t.t().numpy()
t.mul_(2)
back[0, 0] = -1
print(repr(back), back.strides, back.flags.owndata, type(back.base), t)
print(torch.FloatTensor(a), torch.LongTensor(np.array([1, 2])), torch.Tensor(a).dtype, torch.tensor([a[0], a[1]]))
print(torch.tensor(np.float64(2)), torch.tensor([np.float32(1), np.float32(2)]), torch.tensor([np.int32(1)]))
n = np.int64(2)
print(torch.zeros(n, n).shape, t.view(n + 1, -1).shape, t[n - 1], t[:, np.array([2, 0])], t[:, :n], t[np.array([True, False])])
print(t * np.float64(0.5), np.float64(0.5) * t, t / np.sqrt(4), t + a, t == a, np.exp(torch.zeros(1)))
print(np.array(t), np.asarray(t).strides, np.array([t[0], t[1]]), np.stack([t, t]).shape, np.prod(t.shape), a[torch.tensor([1, 0])])
print(np.allclose(t, t.numpy()), np.array([t.sum(), t.max()]), torch.ones(1, requires_grad=True).numpy(force=True))
for mistake in (
    lambda: torch.ones(1, requires_grad=True).numpy(),
    lambda: torch.ones(1).bfloat16().numpy(),
    lambda: torch.from_numpy(a.sum()),
    lambda: torch.tensor(a[::-1]),
    lambda: torch.cat([a, a]),
    lambda: a + t,
    lambda: a * t,
    lambda: a.size(0),
    lambda: a.view(3, 2),
    lambda: a.permute(1, 0),
    lambda: a.sum(dim=0),
):
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__, error)
