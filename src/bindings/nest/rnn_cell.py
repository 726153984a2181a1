"""TensorFlow 1's recurrent cells, as far as the shape of their state goes."""

from __future__ import annotations as _annotations

from collections import namedtuple as _namedtuple

import _trees

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from tensorflow import DType


class LSTMStateTuple(_namedtuple("LSTMStateTuple", ("c", "h"))):
    @property
    def dtype(self) -> DType:
        if self.c.dtype != self.h.dtype:
            raise TypeError(f"Inconsistent dtypes for internal state: {self.c.dtype} vs {self.h.dtype}")
        return self.c.dtype


class RNNCell:
    __real_names__ = "build built dtype name trainable_variables trainable_weights variables weights"

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        _trees.refuse_graph()

    call = zero_state = get_initial_state = __call__


class BasicRNNCell(RNNCell):
    def __init__(
        self,
        num_units: int,
        activation: Callable[..., Any] | None = None,
        reuse: bool | None = None,
        name: str | None = None,
        dtype: DType | None = None,
    ) -> None:
        self.state_size = self.output_size = num_units


class GRUCell(RNNCell):
    def __init__(
        self,
        num_units: int,
        activation: Callable[..., Any] | None = None,
        reuse: bool | None = None,
        kernel_initializer: object = None,
        bias_initializer: object = None,
        name: str | None = None,
        dtype: DType | None = None,
    ) -> None:
        self.state_size = self.output_size = num_units


class LSTMCell(RNNCell):
    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: float | None = None,
        initializer: object = None,
        num_proj: int | None = None,
        proj_clip: float | None = None,
        num_unit_shards: int | None = None,
        num_proj_shards: int | None = None,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Callable[..., Any] | None = None,
        reuse: bool | None = None,
        name: str | None = None,
        dtype: DType | None = None,
    ) -> None:
        self.output_size = num_proj or num_units
        sizes = LSTMStateTuple(num_units, self.output_size)
        self.state_size = sizes if state_is_tuple else sum(sizes)


class BasicLSTMCell(LSTMCell):
    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Callable[..., Any] | None = None,
        reuse: bool | None = None,
        name: str | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(num_units, state_is_tuple=state_is_tuple)


class MultiRNNCell(RNNCell):
    def __init__(self, cells: Sequence[RNNCell], state_is_tuple: bool = True) -> None:
        if not cells:
            raise ValueError("Must specify at least one cell for MultiRNNCell.")
        if not isinstance(cells, (list, tuple)):
            raise TypeError(f"cells must be a list or tuple, but saw: {cells}.")
        sizes = [cell.state_size for cell in cells]
        if not state_is_tuple and any(isinstance(size, tuple) for size in sizes):
            raise ValueError(
                f"Some cells return tuples of states, but the flag state_is_tuple is not set. State sizes are: {sizes}"
            )
        self.state_size = tuple(sizes) if state_is_tuple else sum(sizes)
        self.output_size = cells[-1].output_size
