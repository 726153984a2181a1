import torch
c = torch.arange(5)
hankel = c.as_strided((3, 3), (1, 1))
print(hankel, hankel.flip(1), sep="\n")
hankel[0, 1] = 99
print(hankel)
print(c.unfold(dimension=0, size=3, step=1).sum(-1))
