import numpy as np
import torch
rng = np.random.default_rng(0)
x = torch.from_numpy(rng.standard_normal((2, 3)))
print(x.t().stride(), x.dtype)
