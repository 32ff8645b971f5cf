"""Sums over all derivations, where rules have two children and may form cycles."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from simcomp.grammars.linear import matrix, solve

NEWTON_STEPS = 200  # it gains at least a bit in each, and usually needs under ten
SETTLED = 1e-14  # a few times the rounding error of a sum


class Edges(NamedTuple):
    """Weighted rules head → left right, whose symbols are numbers.

    Symbol 0 is nothing: it fills the places that a rule lacks, has no rule, and weighs 1.
    """

    head: NDArray[Any]
    left: NDArray[Any]
    right: NDArray[Any]
    weight: NDArray[Any]


def to_children(edges: Edges, before: NDArray[Any], after: NDArray[Any]) -> sparse.csc_array:
    """P[X, Y]: the weight of going from X down to its child Y.

    A sister to the left of Y counts for its weight in `before`, and one to the right in `after`.
    With the inside weights for both, this is how much the sum at X grows with that at Y.
    """
    parent, child = np.tile(edges.head, 2), np.concatenate([edges.left, edges.right])
    to_left, to_right = edges.weight * after[edges.right], edges.weight * before[edges.left]
    weight, exists = np.concatenate([to_left, to_right]), child > 0
    return matrix(parent[exists], child[exists], weight[exists], len(before))


# inside[X] = Σ weight · inside[Y] · inside[Z] over the edges X → Y Z, by Newton's method from zero
def inside_weights(edges: Edges, size: int, settled: float = SETTLED) -> NDArray[Any]:
    """For each of `size` symbols, the sum over its derivations of the product of their weights.

    The steps end when no equation is off by more than the share `settled`.
    """
    inside = np.zeros(size, edges.weight.dtype)
    inside[0] = 1
    for _ in range(NEWTON_STEPS):
        residual = -inside
        np.add.at(residual, edges.head, edges.weight * inside[edges.left] * inside[edges.right])
        residual[0] = 0
        if np.all(abs(residual.view(float)) <= settled * abs(inside.view(float))):
            break
        inside += solve(to_children(edges, inside, inside), residual)
    return inside


# outside = (I − Pᵀ)⁻¹ seeds;  uses(X → Y Z) = outside[X] · weight · inside[Y] · inside[Z]
def edge_uses(edges: Edges, inside: NDArray[Any], seeds: NDArray[Any]) -> NDArray[Any]:
    """How often each edge is used, if a derivation from X counts `seeds[X]` times its weight."""
    outside = solve(to_children(edges, inside, inside).T, seeds)
    return outside[edges.head] * edges.weight * inside[edges.left] * inside[edges.right]
