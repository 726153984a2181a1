# The random ops beyond rand, randn and randint.
import torch

torch.manual_seed(5)
x = torch.full((2, 3), 0.5)
print(torch.rand_like(x), torch.randn_like(x.t()), torch.randint_like(x, 2, 9))
print(torch.normal(1, 2, size=(2, 2)), torch.normal(x, 3), torch.normal(1, x), torch.normal(x, x))
print(torch.bernoulli(x), x.clone().random_(7), x.clone().random_(2, 4), torch.multinomial(x, 2))
print(torch.Generator().initial_seed(), torch.rand(2, generator=torch.Generator().manual_seed(2)))
