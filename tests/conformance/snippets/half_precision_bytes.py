import torch
x = torch.tensor([1.0, -2.5])
print(x.view(torch.int32), x.view(torch.uint8), x.half().view(torch.int16))
print(x.to(torch.bfloat16), x.nbytes, x.itemsize, bin(x.view(torch.int32)[0].item()))
