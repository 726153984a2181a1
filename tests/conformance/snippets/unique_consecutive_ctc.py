import torch
path = torch.tensor([0, 1, 1, 0, 2, 2, 2, 0, 1])
ids, counts = torch.unique_consecutive(path, return_counts=True)
print(ids[ids != 0], counts, path.split(counts.tolist())[3])
print("".join("-ab"[i] for i in ids if i != 0))
