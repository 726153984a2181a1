import torch
a = torch.tensor([1., 2., 3.], requires_grad=True)
out = a.sigmoid()
c = out.detach()
c.zero_()
print(out, c.requires_grad, a.clone(), a.view(3, 1).is_leaf)
a.numpy()
