import torch

x = torch.arange(6)
for call in (lambda: x.reshape(2, 10**20), lambda: torch.zeros(10**20), lambda: x.expand([10**20, 6])):
    try:
        call()
    except Exception as error:
        print(type(error).__name__, str(error).splitlines()[0])
