import torch
for a, b in [((5, 1, 4, 1), (3, 1, 1)), ((1,), (3, 1, 7)), ((5, 2, 4, 1), (3, 1, 1))]:
    try:
        print((torch.empty(a) + torch.empty(b)).size(), torch.broadcast_shapes(a, b))
    except RuntimeError as err:
        print("Error:", err)
