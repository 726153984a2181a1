import torch
from typing import Dict, List
class Collator:
    def __init__(self, pad_id: int = 0):
        self.pad_id = pad_id
    def __call__(self, rows: List[Dict[str, List[int]]]) -> Dict[str, torch.Tensor]:
        longest = max(len(r["ids"]) for r in rows)
        longest = -(-longest // 4) * 4
        ids = [r["ids"] + [self.pad_id] * (longest - len(r["ids"])) for r in rows]
        out = {"input_ids": torch.tensor(ids)}
        out["attention_mask"] = (out["input_ids"] != self.pad_id).long()
        return out
print(Collator()([{"ids": [5, 6]}, {"ids": [1, 2, 3, 4, 5]}]))
torch.tensor([[1, 2], [3]])
