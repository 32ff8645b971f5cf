"""Sums over paths of any length: (I − P)⁻¹ = I + P + P² + …"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu
from threadpoolctl import ThreadpoolController

from simcomp.grammars.semiring import Weights

Indices = NDArray[np.uint32]
Link = tuple[int, int, complex]  # target, source, weight

# SuperLU makes many tiny BLAS calls. On a busy machine, threads make them 300 times slower.
_one_thread = ThreadpoolController().wrap(limits=1, user_api="blas")


class Steps(NamedTuple):
    """A linear map as updates to make in order: v[target] += weight · v[source]."""

    target: Indices
    source: Indices
    weight: Weights


def matrix(rows: Any, columns: Any, values: Any, size: int) -> sparse.csc_array:
    """A square matrix in which repeated entries add up."""
    places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    result = sparse.csc_array((values, places), shape=(size, size))
    result.eliminate_zeros()
    return result


def grouped_by(owners: NDArray[Any], values: NDArray[Any], size: int) -> list[list[int]]:
    """For each owner from 0 up to `size`, the `values` that stand beside it, in their order."""
    order = np.argsort(owners, kind="stable")
    bounds, flat = np.searchsorted(owners[order], range(size + 1)).tolist(), values[order].tolist()
    return [flat[start:end] for start, end in pairwise(bounds)]


def _factorise(paths: sparse.csc_array) -> SuperLU:
    """LU of I − P. Pivoting on the diagonal keeps an impossible path at exactly zero."""
    system = sparse.eye_array(paths.shape[0], format="csc") - paths
    return splu(system.tocsc(), diag_pivot_thresh=0, options={"SymmetricMode": True})


@_one_thread
def solve(paths: sparse.csc_array, vector: NDArray[Any]) -> NDArray[Any]:
    """(I − P)⁻¹v, for the matrix P of `paths` and the `vector` v."""
    return _factorise(paths).solve(vector)


@_one_thread
def closure(paths: sparse.csc_array) -> Steps:
    """v ↦ (I − P)⁻¹v by forward and back substitution, which stay sparse where the inverse
    would not."""
    lu = _factorise(paths)
    lower, upper, pivots = lu.L.tocoo(), lu.U.tocoo(), lu.U.diagonal()
    # Columns of L from the left; then of U from the right, each starting with its pivot.
    forward = np.flatnonzero(lower.row != lower.col)
    back = np.lexsort((-upper.row, -upper.col))
    scaled = np.where(upper.row == upper.col, 1 / pivots[upper.col] - 1, -upper.data)
    target = np.r_[lower.row[forward], upper.row[back]]
    source = np.r_[lower.col[forward], upper.col[back]]
    weight = np.r_[-lower.data[forward], scaled[back]]
    symbol, used = np.argsort(lu.perm_c).astype(np.uint32), weight != 0
    return Steps(symbol[target[used]], symbol[source[used]], weight[used])


def propagate(known: list[complex], links: list[Link]) -> list[complex]:
    """The solution of x[target] = known[target] + Σ weight · x[source], over the `links`."""
    if not links:
        return known
    targets, sources, weights = zip(*links, strict=True)
    return solve(matrix(targets, sources, weights, len(known)), np.array(known)).tolist()
