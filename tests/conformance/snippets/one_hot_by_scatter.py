import torch
labels = torch.tensor([[2], [0], [1]])
y = torch.FloatTensor(3, 4)
y.zero_()
y.scatter_(1, labels, 1)
print(y)
print(torch.eye(4)[labels.squeeze()])
print(torch.nn.functional.one_hot(labels.view(-1), num_classes=4).bool())
