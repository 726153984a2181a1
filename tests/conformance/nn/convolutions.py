# Convolution layers: printing, seeded weights, strides and errors.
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
line, image, volume = torch.randn(2, 2, 7), torch.randn(2, 2, 5, 6), torch.randn(1, 2, 3, 4, 4)
last = image.contiguous(memory_format=torch.channels_last)
for layer, input in [
    (nn.Conv1d(2, 3, 3), line), (nn.Conv1d(2, 3, 4, padding="same"), line), (nn.Conv1d(2, 3, 3, padding="valid"), line[0]),
    (nn.Conv1d(2, 4, 2, 2, 1, 2, 2, False), line), (nn.Conv1d(2, 1, 4, padding="same", padding_mode="circular"), line),
    (nn.Conv1d(7, 3, 2), line.transpose(1, 2)),
    (nn.Conv2d(2, 3, (2, 3), stride=(1, 2), padding=[1, 0]), image), (nn.Conv2d(2, 3, 3), last), (nn.Conv2d(2, 3, 3), image[0]),
    (nn.Conv2d(2, 3, 3, padding=(1, 2), padding_mode="reflect"), image), (nn.Conv2d(2, 3, 3).to(memory_format=torch.channels_last), image),
    (nn.Conv3d(2, 2, 2), volume), (nn.ConvTranspose1d(2, 3, 3, 2), line), (nn.ConvTranspose2d(2, 4, 3, 2, 1, 1, groups=2), image),
]:
    print(layer, facts(layer(input)), sep="\n")
attempt(
    lambda: nn.ConvTranspose2d(2, 1, 3, 2, 1)(image, output_size=(10, 11)).shape,
    lambda: nn.ConvTranspose2d(2, 1, 3, 2, 1)(image, output_size=(20, 11)).shape,
    lambda: nn.Conv2d(3, 3, 3)(image),
    lambda: nn.Conv2d(2, 3, 7)(image),
    lambda: nn.Conv2d(2, 3, 3)(image[0, 0]),
    lambda: nn.Conv1d(2, 3, 3)(image),
    lambda: nn.Conv2d(2, 3, 3)(image.double()),
    lambda: nn.Conv2d(2, 3, 3)(image.byte()),
    lambda: nn.Conv2d(3, 4, 3, groups=2),
    lambda: nn.Conv2d(2, 3, 3, groups=2),
    lambda: nn.Conv2d(2, 3, 3, stride=2, padding="same"),
    lambda: F.conv2d(image, torch.ones(1, 2, 2, 2), padding="full"),
    lambda: facts(F.conv2d(image, torch.ones(1, 2, 2, 2), stride=2, padding=1)),
    lambda: facts(torch.conv1d(line, torch.ones(1, 2, 2))),
)
