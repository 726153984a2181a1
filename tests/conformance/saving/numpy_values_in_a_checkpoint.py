# A NumPy array or scalar in a checkpoint is enough to need weights_only=False.
import numpy as np
import torch

for value in [np.arange(3), np.float64(0.5)]:
    torch.save({"best": value}, "checkpoint.pt")
    print(torch.load("checkpoint.pt", weights_only=False))
    try:
        torch.load("checkpoint.pt")
    except Exception as e:
        print(type(e).__name__, str(e).split("GLOBAL ")[1].split()[0])
