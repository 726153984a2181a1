import torch
x = torch.zeros(2, 3, 4)
ops = {
    "x": x, "x.permute(2,0,1)": x.permute(2, 0, 1), "x[:, 1:]": x[:, 1:], "x.flip(0)": x.flip(0),
    "x.mT": x.mT, "x.narrow(0,1,1)": x.narrow(0, 1, 1), "x.swapaxes(0,1)": x.swapaxes(0, 1),
}
print("-" * 50)
for k, v in ops.items():
    print(k.ljust(20), str(v.stride()).rjust(12), "✓" if v.is_contiguous() else "✗", v._base is x)
