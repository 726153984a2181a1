import torch
def channel_shuffle(x, groups):
    batchsize, num_channels, height, width = x.data.size()
    x = x.view(batchsize, groups, num_channels // groups, height, width)
    x = torch.transpose(x, 1, 2).contiguous()
    return x.view(batchsize, -1, height, width)
x = torch.arange(6).view(1, 6, 1, 1)
print(channel_shuffle(x, 2).flatten().tolist())
