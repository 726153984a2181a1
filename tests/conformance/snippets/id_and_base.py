import torch
t = torch.rand(4, 4)
b = t.view(2, 8)
print(t.untyped_storage().data_ptr() == b.untyped_storage().data_ptr(), id(t) == id(b))
b[0][0] = 3.14
print(t[0][0])
c = t.clone().detach()
c += 1
print(torch.all(c > t), b._is_view(), t.is_set_to(b))
