from pprint import pprint
import torch
batch = {"input_ids": torch.zeros(2, 5, dtype=torch.long), "attention_mask": torch.ones(2, 5)}
pprint({k: v.shape for k, v in batch.items()})
