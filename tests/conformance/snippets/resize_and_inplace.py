import torch
x = torch.arange(6.)
x.resize_(2, 2)
print(x)
x.unsqueeze_(0); x.transpose_(1, 2)
print(x.size(), x.stride())
x.squeeze_()
print(x.t_())
