# Normalization layers in training and in evaluation.
import torch
import torch.nn as nn
import torch.nn.functional as F

def attempt(*calls):
    for number, call in enumerate(calls):
        try:
            print(number, call())
        except Exception as error:
            print(number, type(error).__name__, error)

def facts(t):
    flat = t.detach().flatten()
    return tuple(t.shape), t.stride(), type(t.grad_fn).__name__, flat[:3], flat[-2:]

torch.manual_seed(0)
x, image = torch.randn(4, 3), torch.randn(2, 4, 2, 3, requires_grad=True)
for layer, input in [
    (nn.LayerNorm(3), x), (nn.LayerNorm([2, 3], bias=False), image), (nn.LayerNorm(4, elementwise_affine=False), image.permute(0, 2, 3, 1)),
    (nn.RMSNorm(3), x), (nn.GroupNorm(2, 4), image), (nn.InstanceNorm2d(4), image), (nn.InstanceNorm1d(4, affine=True), image[0, :, 0]),
    (nn.BatchNorm1d(3), x), (nn.BatchNorm1d(4, momentum=None), image[:, :, 0]), (nn.BatchNorm2d(4, affine=False), image),
    (nn.BatchNorm3d(4, track_running_stats=False), image[..., None]),
]:
    print(layer, facts(layer(input)), facts(layer(input * 2)), facts(layer.eval()(input)), layer.state_dict(), sep="\n")
attempt(
    lambda: nn.BatchNorm1d(3)(x[:1]),
    lambda: nn.BatchNorm1d(3)(x[0]),
    lambda: nn.BatchNorm2d(3)(x),
    lambda: nn.BatchNorm3d(3)(x),
    lambda: nn.BatchNorm1d(5)(x),
    lambda: nn.BatchNorm1d(3)(x.double()),
    lambda: nn.LayerNorm(4)(x),
    lambda: nn.GroupNorm(3, 4),
    lambda: nn.InstanceNorm2d(4)(x),
    lambda: nn.InstanceNorm2d(3, affine=True)(image),
    lambda: nn.InstanceNorm2d(4)(image[:, :, :1, :1]),
    lambda: nn.RMSNorm(4)(x),
    lambda: facts(F.layer_norm(x, x.shape[-1:])),
    lambda: facts(F.batch_norm(x, None, None, training=True)),
)

# With a strided parameter PyTorch subtracts the mean first, so an element that equals it gives exactly 0.
strided = torch.tensor([1.25, 1.5, -1.25, 1.75])[::2]
rows = torch.tensor([[1.25, -1.25], [0.5, 2.0], [-1.0, 1.75]])
print(F.batch_norm(rows, strided, strided * strided + 1, strided + 1))
print(F.batch_norm(rows, strided.clone(), strided * strided + 1, strided))
