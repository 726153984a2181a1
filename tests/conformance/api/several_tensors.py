# Functions of several tensors, and the objects behind a tensor.
import copy

import torch

a, b = torch.arange(3), torch.arange(2)
for grid in (*torch.meshgrid(a, b, indexing="ij"), *torch.meshgrid([a, b], indexing="xy")):
    print(grid, grid.stride())
print(torch.broadcast_tensors(a, b[:, None]), torch.broadcast_shapes((2, 1), (3,)), torch.atleast_3d(a).shape)
print(torch.unique(torch.tensor([3, 1, 3]), return_inverse=True, return_counts=True), torch.bincount(a))
print(torch.searchsorted(a, b, right=True), torch.bucketize(b, a), torch.linalg.norm(a.float(), ord=1))
print(torch.result_type(a, 1.5), torch.promote_types(torch.uint8, torch.int8), a.new([7]), a.new_full((2,), 3))
part = torch.arange(6)[2::2]
twin = copy.deepcopy(part)
print(twin, twin.stride(), twin.storage_offset(), twin.storage().tolist(), twin.data_ptr() == part.data_ptr())
print(part.untyped_storage() is part[1:].untyped_storage(), part.untyped_storage().nbytes(), len(part.storage()))
print(a.clone().resize_(1, 2), a.clone().index_put_((b,), torch.tensor(5), accumulate=True), a.view(torch.int32))
window = torch.tensor([], dtype=torch.int64).set_(part.untyped_storage(), 1, (2, 2), (2, 1))
print(window, torch.empty(0).long().set_(part).stride(), torch.LongTensor(part.storage()), a.index_put((b,), b + 7))
torch.testing.assert_close(a / 3 * 3, a.float())
try:
    a.unflatten(3, ())
except RuntimeError as e:
    print(e)
