import torch
imgs = torch.arange(48.).reshape(1, 3, 4, 4)
p = 2
h = w = imgs.shape[2] // p
x = imgs.reshape(shape=(imgs.shape[0], 3, h, p, w, p))
x = torch.einsum('nchpwq->nhwpqc', x)
print(x.stride())
x = x.reshape(shape=(imgs.shape[0], h * w, p**2 * 3))
torch.manual_seed(0)
ids = torch.argsort(torch.rand(1, 4), dim=1)
print(torch.gather(x, dim=1, index=ids[:, :2].unsqueeze(-1).repeat(1, 1, 12)))
