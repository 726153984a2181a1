import torch
points = torch.tensor([[4.0, 1.0], [5.0, 3.0], [2.0, 1.0]])
print(points.storage())
points.storage()[0] = 2.0
second = points[1]
print(second.storage_offset(), second.size(), points.stride())
pt = points.t()
print(points.storage().data_ptr() == pt.storage().data_ptr())
print(pt.contiguous().storage().tolist())
print(points.untyped_storage().nbytes(), points.element_size() * points.nelement())
