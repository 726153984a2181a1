# What comes back from torch.save, through a buffer and through an open file.
from collections import OrderedDict
import io
import os
import torch

def again(value, **options):
    buffer = io.BytesIO()
    torch.save(value, buffer)
    buffer.seek(0)
    return torch.load(buffer, **options)

grid = torch.arange(6.).view(2, 3)
print(again([None, True, -3, 2**40, 0.1, "名", b"\x00\xff", (), {1: 2, (3, 4): [5]}, {7}, OrderedDict(b=1, a=2)]))
print(again([torch.Size([2, 3]), torch.float16, torch.device("cpu"), torch.tensor(1.5), torch.zeros(0, 2)]))
print(again([torch.nn.Parameter(grid), torch.ones(1, requires_grad=True) * 2]))
for view in again([grid.t(), grid[1, 1:], grid[0].expand(2, 3), grid.bool(), grid.to(torch.bfloat16)], map_location="cpu"):
    print(view, view.stride(), view.storage_offset())
print(again(grid, map_location=lambda storage, place: storage), again(grid, map_location={"cuda:0": "cpu"}).shape)
os.makedirs("runs", exist_ok=True)
path = os.path.join("runs", "grid.pt")
with open(path, "wb") as file:
    torch.save({"grid": grid}, file)
with open(path, "rb") as file:
    print(torch.load(file), os.path.exists(path), os.path.splitext(path))
os.remove(path)
for attempt in [lambda: torch.load(path), lambda: torch.save("a.pt", grid), lambda: torch.load(3),
                lambda: torch.load(io.BytesIO()), lambda: again(grid, map_location="nowhere")]:
    try:
        attempt()
    except Exception as e:
        print(type(e).__name__, e)
