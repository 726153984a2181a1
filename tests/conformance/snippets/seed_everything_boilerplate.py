import os
import random
import numpy as np
import torch
def seed_everything(seed=42):
    random.seed(seed)
    os.environ['PYTHONHASHSEED'] = str(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    torch.cuda.manual_seed_all(seed)
    torch.backends.cudnn.deterministic = True
if __name__ == "__main__":
    seed_everything()
    seqs = [torch.randn(random.randint(1, 4), 2) for _ in range(3)]
    print(torch.nn.utils.rnn.pad_sequence(seqs).shape, np.random.randint(0, 9, 3))
