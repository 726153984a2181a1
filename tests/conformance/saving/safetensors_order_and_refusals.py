# safetensors sorts by dtype and name, keeps metadata, and refuses tensors that overlap.
import os
import torch
from safetensors import safe_open
from safetensors.torch import load, load_file, save, save_file

x = torch.arange(4)
save_file({"b": x, "a": x.float(), "c": x + 1, "flag": x > 1}, "x.safetensors", metadata={"k": "v"})
print(load_file("x.safetensors"), torch.load("x.safetensors").keys(), os.path.getsize("x.safetensors"))
with safe_open("x.safetensors", framework="pt") as file:
    print(file.keys(), file.metadata(), file.get_tensor("c"))
print(save({"a": x[:2], "b": x[2:]}), load(save({"s": torch.tensor(1.0)})))
for attempt in [lambda: save([x]), lambda: save({"a": 1}), lambda: save({1: x}), lambda: save({"a": x}, {"a": 1}),
                lambda: load_file("none"), lambda: save({"a": x, "b": x[1:]})]:
    try:
        attempt()
    except Exception as e:
        print(type(e).__name__, str(e).split("[{")[0])
