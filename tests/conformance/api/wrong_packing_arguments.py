# The packing functions are Python, so their errors are worded differently.
import torch
import torch.nn as nn
from torch.nn.utils.rnn import *

x = torch.arange(6.0).view(2, 3)
calls = [
    lambda: pack_padded_sequence(x),
    lambda: pack_padded_sequence(),
    lambda: pack_padded_sequence(x,[2,2,2],foo=1),
    lambda: pack_padded_sequence(x,[2,2,2],1),
    lambda: pack_padded_sequence(x,[2,2,2],1,2,3),
    lambda: pack_padded_sequence(x,[2,2,2],input=x),
    lambda: pack_padded_sequence([x],[2]),
    lambda: pack_padded_sequence(x,None),
    lambda: pad_sequence([x],1),
    lambda: pad_sequence([x],padding_value=None),
    lambda: pad_sequence([x],padding_value="a"),
    lambda: pad_packed_sequence(pack_sequence([x]),total_length=3.0),
    lambda: pad_packed_sequence(pack_sequence([x]),1),
    lambda: pack_sequence([[1],[2]]),
    lambda: unpad_sequence(x.clone(),[1,1,1]),
]
for number, call in enumerate(calls):
    try:
        print(number, repr(call()))
    except Exception as e:
        print(number, type(e).__name__, e)
