# conv1d works on an image of height 1, so with one channel or one step its result may come out channels-last.
import itertools

import torch
import torch.nn.functional as F

for channels, length, made, width in itertools.product((1, 3), (1, 5), (1, 2), (1, 3)):
    for x in (torch.ones(2, channels, length), torch.ones(2, length, channels).transpose(1, 2)):
        weights = torch.ones(made, channels, width), torch.ones(made, width, channels).transpose(1, 2)
        print([(F.conv1d(x, w, padding=1).stride(), F.conv_transpose1d(x, w.transpose(0, 1)).stride()) for w in weights])
print(F.conv1d(torch.ones(5, 1).t(), torch.ones(2, 1, 3)).stride())
