import torch
a = torch.arange(6.).reshape(2, 3)
print(torch.tensordot(a, a, dims=([1], [1])), torch.kron(torch.eye(2), a).shape)
print(torch.einsum('ij->ji', a).stride(), torch.outer(a[0], a[1]).T.is_contiguous())
