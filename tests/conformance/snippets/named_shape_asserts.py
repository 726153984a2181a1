import torch
def check(t, *dims):
    assert t.ndim == len(dims), f"expected {len(dims)} dims, got {t.ndim}: {list(t.shape)}"
    *batch, last = t.shape
    return batch, last
print(check(torch.ones(2, 3, 4), 'b', 't', 'c'))
print(torch.Size([2, 3]) + (4,), torch.ones(2, 3).size(dim=-1))
check(torch.ones(2, 3), 'b')
