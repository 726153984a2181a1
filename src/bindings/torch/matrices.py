"""Of torch.linalg. Small systems are solved by elimination. Decompositions have their layouts, and no values."""

from __future__ import annotations as _annotations

import torch
from torch._composed import named_results
from torch.nn._support import label, one_step

_TYPE_CHECKING = False
if _TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from torch import Tensor

    from bindings.hints import __unsupported__

_MOST_ROWS = 128  # Of all the matrices of a batch together.


class _LinAlgError(RuntimeError):
    __module__ = "torch._C"


LinAlgError = _LinAlgError


def _solver(function: Callable[..., Any]) -> Callable[..., Any]:
    """PyTorch's have more parameters than these."""

    def checked(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(kwargs.pop("input"), *args, **kwargs) if "input" in kwargs else function(*args, **kwargs)
        except (TypeError, AttributeError):
            __unsupported__("{} with these arguments", function.__name__)

    checked.__name__ = function.__name__
    return one_step(checked)


def _check(name: str, A: Tensor, is_square: bool = False) -> None:
    if type(A) is not torch.Tensor and type(A) is not torch.nn.Parameter:
        __unsupported__("{} with these arguments", name)
    if is_square and A.dim() < 2:
        raise RuntimeError(f"{name}: The input tensor A must have at least 2 dimensions.")
    if is_square and A.size(-1) != A.size(-2):
        raise RuntimeError(
            f"{name}: A must be batches of square matrices, but they are {A.size(-2)} by {A.size(-1)} matrices"
        )
    if name in ("linalg.det", "linalg.inv", "linalg.solve") and not A.is_floating_point():
        found = A.type().split(".")[-1].removesuffix("Tensor")
        raise RuntimeError(f"{name}: Expected a floating point or complex tensor as input. Got {found}")
    if A.dim() < 2 or A.numel() == 0 or A.dtype not in (torch.float32, torch.float64):
        __unsupported__("{} with these arguments", name)


def _result(source: Tensor, sizes: Sequence[int], grad_fn: str, by_columns: bool, values: Any = None) -> Tensor:
    """To autograd it is made from `source`, which it saved. LAPACK stores a matrix column by column."""
    stored = [*sizes[:-2], sizes[-1], sizes[-2]] if by_columns else list(sizes)
    result = (source * source).sum().expand(stored).clone(memory_format=torch.contiguous_format)
    result = result.as_strided(sizes, result.mT.stride()) if by_columns else result
    if values is not None:
        result.data.copy_(values.reshape(sizes))
    elif torch._is_known(result):
        torch._leave_uncalculated(result)
    return label(result, grad_fn) if result.requires_grad else result.detach()


def _eliminate(rows: Tensor, count: int) -> tuple[int, int | None, bool]:
    """Makes the first `count` columns triangular, in place. Gives the sign of the exchanges; the place of the first
    zero on the diagonal, which is 0 for none and None where rounding decides; and whether no factor was rounded."""
    sign, is_exact, scale = 1, True, rows[:, :count].abs().amax(0).tolist()
    for at in range(count):
        best = at + rows[at:, at].abs().argmax().item()
        if best != at:
            rows[[at, best]] = rows[[best, at]]
            sign = -sign
        pivot = rows[at, at].item()
        if not abs(pivot) > scale[at] * torch.finfo(rows.dtype).eps ** 0.4:
            return sign, at + 1 if pivot == 0 and is_exact else None, is_exact
        factors = rows[at + 1 :, at : at + 1] * (1 / rows[at, at])
        is_exact = is_exact and all([abs(each) in (0, 0.125, 0.25, 0.5, 1) for each in factors.flatten().tolist()])
        rows[at + 1 :, at:] = rows[at + 1 :, at:].double() - factors.double() * rows[at, at:].double()
    return sign, 0, is_exact


def _systems(A: Tensor, B: Tensor) -> list[Tensor]:
    """Each matrix beside its right-hand sides. None at all if they are too many, or not known."""
    joined = torch.cat([A.detach(), B.detach()], -1)
    if A.numel() // A.size(-1) > _MOST_ROWS or not torch._is_known(joined) or not joined.isfinite().all():
        return []
    return [rows.clone() for rows in joined.reshape(-1, *joined.shape[-2:])]


def _forget_noise(solution: Tensor) -> None:
    """Where the true answer is 0, a solver gives what its own order of rounding leaves."""
    sizes = solution.abs()
    for row, column in (sizes < sizes.amax(0) * 64 * torch.finfo(sizes.dtype).eps).nonzero().tolist():
        torch._leave_uncalculated(solution[row, column])


def _solutions(A: Tensor, B: Tensor, refusal: str) -> Tensor | None:
    count, found = A.size(-1), []
    for rows in _systems(A, B):
        _, zero, is_exact = _eliminate(rows, count)
        if zero and A.dim() == 2:
            raise LinAlgError(refusal.format(zero))
        if zero != 0:
            __unsupported__("solving with a matrix that is singular or nearly so, where rounding decides the result,")
        for at in range(count - 1, -1, -1):
            rows[at, count:] *= 1 / rows[at, at]
            rows[:at, count:] = rows[:at, count:].double() - rows[:at, at : at + 1].double() * rows[at, count:].double()
        found.append(rows[:, count:])
        if count > 2 and not is_exact:
            _forget_noise(found[-1])
    return torch.stack(found) if found else None


def determinants(A: Tensor, multiply: Callable[[Tensor], Tensor]) -> Tensor:
    _check("linalg.det", A, True)
    found = []
    for rows in _systems(A, A[..., :0]):
        sign, zero, _ = _eliminate(rows, A.size(-1))
        found.append(multiply(rows.diagonal()) * sign if zero in (0, A.size(-1)) else None)
    values = torch.stack(found) if found and all([each is not None for each in found]) else None
    return _result(A, A.shape[:-2], "LinalgDetBackward0", False, values)


@_solver
def det(A: Tensor) -> Tensor:
    _check("linalg.det", A, True)
    # PyTorch saves a copy by taking rows for columns, which rounds otherwise.
    return determinants(A.mT if A.is_contiguous() else A, torch.prod)


@_solver
def inv(A: Tensor) -> Tensor:
    _check("linalg.inv", A, True)
    refusal = "linalg.inv: The diagonal element {} is zero, the inversion could not be completed because the input "
    identity = torch.eye(A.size(-1), dtype=A.dtype).expand_as(A)
    return _result(A, A.shape, "LinalgInvExBackward0", True, _solutions(A, identity, refusal + "matrix is singular."))


@_solver
def solve(A: Tensor, B: Tensor) -> Tensor:
    _check("linalg.solve", A, True)
    is_vector = B.shape == A.shape[:-1]
    if B.dtype != A.dtype or not (is_vector or B.shape[:-1] == A.shape[:-1]):
        __unsupported__("{} with these arguments", "linalg.solve")
    refusal = "torch.linalg.solve: The solver failed because the input matrix is singular."
    values = _solutions(A, B.unsqueeze(-1) if is_vector else B, refusal)
    return _result(A.sum() + B.sum(), B.shape, "LinalgSolveExBackward0", not is_vector, values)


@_solver
def matrix_norm(A: Tensor, ord: float | str = "fro", dim: Sequence[int] = (-2, -1), keepdim: bool = False) -> Tensor:
    _check("linalg.matrix_norm", A)
    if ord == "fro":
        return torch.linalg.vector_norm(A, 2, dim, keepdim)
    if ord not in (1, -1, torch.inf, -torch.inf):
        __unsupported__("a matrix norm")
    summed, compared = dim if ord in (1, -1) else dim[::-1]
    sums = A.abs().sum(summed, True)
    return (sums.amax if ord in (1, torch.inf) else sums.amin)((summed, compared), keepdim)


def _singular_parts(A: Tensor, is_full: bool) -> list[Tensor]:
    _check("linalg.svd", A)
    *batch, rows, columns = A.shape
    rank = min(rows, columns)
    return [
        _result(A, [*batch, rows, rows if is_full else rank], "LinalgSvdBackward0", True),
        _result(A, [*batch, rank], "LinalgSvdBackward0", False),
        _result(A, [*batch, columns if is_full else rank, columns], "LinalgSvdBackward0", True),
    ]


def _on_cpu(name: str, A: Tensor) -> Tensor:
    """A GPU's solvers store their results otherwise."""
    return A if getattr(A, "is_cpu", False) else __unsupported__("{} with these arguments", name)


@_solver
def svd(A: Tensor, full_matrices: bool = True) -> Any:
    return named_results("linalg_svd", "U S Vh", _singular_parts(_on_cpu("linalg.svd", A), full_matrices))


@_solver
def svdvals(A: Tensor) -> Tensor:
    return _singular_parts(A, False)[1]


@_solver
def qr(A: Tensor, mode: str = "reduced") -> Any:
    _check("linalg.qr", A)
    if mode not in ("reduced", "complete"):
        __unsupported__("{} with these arguments", "linalg.qr")
    *batch, rows, columns = A.shape
    inner = rows if mode == "complete" else min(rows, columns)
    parts = [_result(A, [*batch, *sizes], "LinalgQrBackward0", True) for sizes in ((rows, inner), (inner, columns))]
    return named_results("linalg_qr", "Q R", parts)


@_solver
def eigh(A: Tensor, UPLO: str = "L") -> Any:
    _check("linalg.eigh", A, True)
    parts = [_result(A, A.shape[:-1], "LinalgEighBackward0", False), _result(A, A.shape, "LinalgEighBackward0", True)]
    return named_results("linalg_eigh", "eigenvalues eigenvectors", parts)


@_solver
def eigvalsh(A: Tensor, UPLO: str = "L") -> Tensor:
    return eigh(A)[0]


@_solver
def pinv(A: Tensor, rcond: float | None = None, *, atol: float | None = None, rtol: float | None = None) -> Tensor:
    _check("linalg.pinv", A)
    return _result(A, A.mT.shape, "LinalgPinvBackward0", False)


@_solver
def matrix_rank(A: Tensor, tol: float | None = None, *, atol: float | None = None, rtol: float | None = None) -> Tensor:
    _check("linalg.matrix_rank", A)
    return _result(A.detach(), A.shape[:-2], "", False).long()


inverse, pinverse = inv, pinv
