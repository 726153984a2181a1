import torch
def repeat_kv(hidden_states: torch.Tensor, n_rep: int) -> torch.Tensor:
    batch, kv, slen, head_dim = hidden_states.shape
    if n_rep == 1:
        return hidden_states
    hidden_states = hidden_states[:, :, None, :, :].expand(batch, kv, n_rep, slen, head_dim)
    print(hidden_states.stride())
    return hidden_states.reshape(batch, kv * n_rep, slen, head_dim)
k = torch.arange(8).view(1, 2, 2, 2)
print(repeat_kv(k, 2))
print(torch.equal(repeat_kv(k, 2), torch.repeat_interleave(k, dim=1, repeats=2)))
