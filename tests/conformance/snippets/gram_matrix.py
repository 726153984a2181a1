import torch
def gram_matrix(input):
    a, b, c, d = input.size()
    features = input.view(a * b, c * d)
    return torch.mm(features, features.t()).div(a * b * c * d)
print(gram_matrix(torch.linspace(-1, 1, steps=12).view(1, 3, 2, 2)))
