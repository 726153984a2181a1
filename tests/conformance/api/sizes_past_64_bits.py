import torch

x = torch.arange(6)
calls = [lambda: x.reshape(2, 10**20), lambda: torch.zeros(10**20), lambda: x.expand([10**20, 6])]
calls += [lambda: x.unsqueeze(10**20), lambda: x.sum(10**20), lambda: x.split(10**20), lambda: x[-(10**20)]]
calls += [lambda: x.size(10**20), lambda: torch.eye(10**20), lambda: x.as_strided((1,), (1,), 10**20)]
for call in calls:
    try:
        call()
    except Exception as error:
        print(type(error).__name__, str(error).splitlines()[0])
