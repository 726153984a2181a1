# A PackedSequence or a whole module needs weights_only=False; a state dict does not.
import pickle
import torch
import torch.nn as nn
from torch.nn.utils.rnn import PackedSequence, pack_sequence

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(2, 2), nn.ReLU())
torch.save(model.state_dict(), "state.pt")
twin = nn.Sequential(nn.Linear(2, 2), nn.ReLU())
print(twin.load_state_dict(torch.load("state.pt")), torch.equal(twin[0].weight, model[0].weight))
torch.save(model, "model.pt")
whole = torch.load("model.pt", weights_only=False)
print(whole, whole(torch.ones(2)))
torch.save(pack_sequence([torch.tensor([1, 2]), torch.tensor([3])]), "packed.pt")
print(torch.load("packed.pt", weights_only=False))
with torch.serialization.safe_globals([PackedSequence]):
    print(torch.load("packed.pt").data)
for name in ["model.pt", "packed.pt"]:
    try:
        torch.load(name)
    except pickle.UnpicklingError as e:
        print(ascii(str(e)))
