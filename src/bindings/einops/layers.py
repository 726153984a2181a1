"""rearrange and reduce as modules."""

from einops._patterns import EinopsError as _EinopsError, Recipe as _Recipe
from torch.nn import Module as _Module


class _Layer(_Module):
    def __init__(self, pattern, operation, axes_lengths):
        super().__init__()
        self.pattern, self._operation, self.axes_lengths = pattern, operation, axes_lengths
        try:
            _Recipe(pattern, operation, axes_lengths, None)
        except _EinopsError as error:
            raise _EinopsError(f" Error while preparing {self!r}\n {error}") from None

    def __repr__(self):
        words = [repr(self.pattern)] + [repr(self._operation)] * (self._operation != "rearrange")
        words += [f"{axis}={length}" for axis, length in self.axes_lengths.items()]
        return f"{type(self).__name__}({', '.join(words)})"

    def forward(self, input):
        try:
            recipe = _Recipe(self.pattern, self._operation, self.axes_lengths, input.ndim)
        except _EinopsError:
            raise KeyError(input.ndim) from None  # einops looks the rank up in a table.
        return recipe.apply(input)


class Rearrange(_Layer):
    def __init__(self, pattern, **axes_lengths):
        super().__init__(pattern, "rearrange", axes_lengths)


class Reduce(_Layer):
    def __init__(self, pattern, reduction, **axes_lengths):
        super().__init__(pattern, reduction, axes_lengths)
        self.reduction = reduction
