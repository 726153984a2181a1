# Pooling, unfolding, shuffling, padding and resizing layers.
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
line, image, volume = [torch.randn(size, requires_grad=True) for size in [(2, 2, 7), (2, 4, 4, 6), (1, 2, 4, 4, 4)]]
for input, layers in [
    (line, [nn.MaxPool1d(2), nn.AvgPool1d(3, 2, 1), nn.AdaptiveAvgPool1d(3), nn.AdaptiveAvgPool1d(1), nn.AdaptiveMaxPool1d(1), nn.ConstantPad1d((1, 2), 0.5), nn.ZeroPad1d(1), nn.ReflectionPad1d(2), nn.ReplicationPad1d((1, 0)), nn.CircularPad1d(1), nn.Upsample(scale_factor=2), nn.Upsample(size=4, mode="linear")]),
    (image, [nn.MaxPool2d(3, 2, 1, ceil_mode=True), nn.AvgPool2d((2, 3), count_include_pad=False, padding=1), nn.AdaptiveAvgPool2d(1), nn.AdaptiveAvgPool2d((None, 2)), nn.AdaptiveMaxPool2d((2, 3)), nn.Unfold(2, stride=2), nn.PixelShuffle(2), nn.PixelUnshuffle(2), nn.ZeroPad2d((1, 0, 2, -1)), nn.ConstantPad2d(1, 7), nn.ReflectionPad2d(1), nn.ReplicationPad2d(1), nn.CircularPad2d(1), nn.Upsample(scale_factor=1.5), nn.Upsample((3, 7), mode="bilinear"), nn.Upsample(scale_factor=2, mode="bilinear", align_corners=True)]),
    (volume, [nn.MaxPool3d(2), nn.AvgPool3d(2), nn.AdaptiveAvgPool3d(1), nn.AdaptiveAvgPool3d(2), nn.AdaptiveMaxPool3d(2), nn.ConstantPad3d(1, 0), nn.ReplicationPad3d(1), nn.Upsample(scale_factor=2), nn.Upsample(3, mode="trilinear")]),
]:
    for layer in layers:
        print(layer, facts(layer(input)))
last = image.contiguous(memory_format=torch.channels_last)
attempt(
    lambda: nn.MaxPool1d(2, return_indices=True)(line[0]),
    lambda: F.adaptive_max_pool2d(image[0, :1], 1, return_indices=True),
    lambda: facts(F.max_pool1d(line, line.size(2))),
    lambda: facts(F.max_pool2d(last, 2)),
    lambda: facts(F.avg_pool2d(image[0], 2, divisor_override=1)),
    lambda: facts(F.unfold(image[0], (2, 3), padding=1)),
    lambda: facts(nn.Fold((4, 6), 2)(F.unfold(image, 2))),
    lambda: facts(F.interpolate(last, scale_factor=2)),
    lambda: facts(F.interpolate(last, size=(3, 3), mode="bilinear")),
    lambda: facts(F.interpolate(image, size=3, mode="nearest-exact")),
    lambda: facts(F.interpolate(image, size=3, mode="area")),
    lambda: facts(F.interpolate(image, scale_factor=(0.7, 1.3), mode="bilinear", recompute_scale_factor=True)),
    lambda: facts(F.interpolate(image, scale_factor=(0.7, 1.3), mode="bilinear")),
    lambda: F.pad(torch.arange(3), (1, 2), value=-1),
    lambda: F.pad(torch.arange(3), [2, 0], "constant", 0),
    lambda: F.pad(line, (1, 1), mode="zeros"),
    lambda: F.pad(line, 1),
    lambda: F.pad([1], (1, 1)),
    lambda: F.unfold(image.long(), 2),
    lambda: F.max_pool2d(image, 8),
    lambda: F.adaptive_avg_pool2d(image[0, 0], (1, 1)),
    lambda: F.adaptive_avg_pool2d(image, (1, 1, 1)),
    lambda: F.interpolate(image),
    lambda: F.interpolate(image, 2, 2),
    lambda: F.interpolate(image[0], (2, 2)),
    lambda: F.interpolate(image[0], 2, mode="bilinear"),
    lambda: F.interpolate(image[0, 0], 2),
    lambda: F.interpolate(image, 2, align_corners=True),
    lambda: F.interpolate(image.long(), 2),
    lambda: F.interpolate(image.long(), 2, mode="bilinear"),
    lambda: F.interpolate(image, scale_factor=0.1),
)
