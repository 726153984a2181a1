import torch
def batchify(data, bsz):
    nbatch = data.size(0) // bsz
    data = data.narrow(0, 0, nbatch * bsz)
    return data.view(bsz, -1).t().contiguous()
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
source = batchify(torch.arange(26), 4).to(device)
print(source)
i, bptt = 0, 2
print(source[i:i+bptt], source[i+1:i+1+bptt].view(-1))
print("Using {} device".format(device))
