from torch.nn import functional as F
from torch.nn._support import as_one_step
from torch.nn.modules.batchnorm import _NormBase


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features,
        eps=1e-05,
        momentum=0.1,
        affine=False,
        track_running_stats=False,
        device=None,
        dtype=None,
        *,
        bias=True,
    ):
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)

    def forward(self, input):
        return as_one_step("instance_norm", self._normalize, input)

    def _normalize(self, input):
        self._check_input_dim(input)
        axis = input.dim() - self._ranks[0]
        if self.affine and input.size(axis) != self.num_features:
            raise ValueError(
                f"expected input's size at dim={axis} to match num_features ({self.num_features}), "
                f"but got: {input.size(axis)}."
            )
        batch = input if axis else input.unsqueeze(0)
        output = F.instance_norm(batch, self.running_mean, self.running_var, self.weight, self.bias, eps=self.eps)
        return output if axis else output.squeeze(0)


class InstanceNorm1d(_InstanceNorm):
    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    _ranks = (4, 5)
