import torch
def describe(x):
    print("Type: {}".format(x.type()))
    print("Shape/size: {}".format(x.shape))
    print("Values: \n{}".format(x))
x = torch.Tensor([[1, 2, 3], [4, 5, 6]])
describe(x)
describe(x.long().view(3, 2))
describe(torch.sum(x, dim=0))
describe(torch.index_select(x, dim=1, index=torch.LongTensor([0, 2])))
describe(torch.stack([x, x]).double())
