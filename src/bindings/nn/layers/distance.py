from __future__ import annotations as _annotations

from torch.nn import Module
from torch.nn import functional as F

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from torch import Tensor


class CosineSimilarity(Module):
    def __init__(self, dim: int = 1, eps: float = 1e-08) -> None:
        super().__init__()
        vars(self).update(dim=dim, eps=eps)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return F.cosine_similarity(x1, x2, self.dim, self.eps)
