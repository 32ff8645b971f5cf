"""The derivations below some nodes as arrays, and sums over all of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from simcomp.core.arrays import Floats
from simcomp.grammars.linear import matrix, solve
from simcomp.grammars.mcfg.nodes import NOTHING, Node
from simcomp.grammars.mcfg.normal import HELPER

NEWTON_STEPS = 200  # it gains at least a bit in each, and usually needs under ten
SETTLED = 1e-14  # a few times the rounding error of a sum


class Forest(NamedTuple):
    """Edges head → left right, with the production that each stands for.

    Node 0 is nothing. It has no edge, and weighs 1. A word has one edge, to nothing.
    """

    nodes: dict[Node, int]
    head: NDArray[np.int32]
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    origin: NDArray[np.int32]


def forest_below(roots: Sequence[Node]) -> Forest:
    """All that can be reached from `roots`."""
    order = list(dict.fromkeys([NOTHING, *roots]))
    nodes = {node: number for number, node in enumerate(order)}
    edges: list[int] = []
    for head, node in enumerate(order):  # which grows meanwhile
        if head and not node.edges:
            edges += head, 0, 0, HELPER
        for origin, _, left, right in node.edges:
            if left not in nodes:
                nodes[left] = len(order)
                order.append(left)
            if right not in nodes:
                nodes[right] = len(order)
                order.append(right)
            edges += head, nodes[left], nodes[right], origin
    return Forest(nodes, *np.array(edges, np.int32).reshape(-1, 4).T.copy())


def slopes(forest: Forest, weight: NDArray[Any], inside: NDArray[Any]) -> sparse.csc_array:
    """J[X, Y]: how much the sum at X grows with that at its child Y."""
    child = np.r_[forest.left, forest.right]
    slope = np.r_[weight * inside[forest.right], weight * inside[forest.left]]
    return matrix(np.tile(forest.head, 2), child, np.where(child > 0, slope, 0), len(inside))


# inside[X] = Σ weight · inside[Y] · inside[Z] over the edges X → Y Z, by Newton's method from zero
def inside_weights(forest: Forest, weight: NDArray[Any]) -> NDArray[Any]:
    """For each node, the sum over its derivations of the product of their edges' `weight`."""
    inside = np.zeros(len(forest.nodes), weight.dtype)
    inside[0] = 1
    for _ in range(NEWTON_STEPS):
        residual = -inside
        np.add.at(residual, forest.head, weight * inside[forest.left] * inside[forest.right])
        residual[0] = 0
        if np.all(abs(residual.view(float)) <= SETTLED * abs(inside.view(float))):
            break
        inside += solve(slopes(forest, weight, inside), residual)
    return inside


# outside = (I − Jᵀ)⁻¹ seeds;  uses(X → Y Z) = outside[X] · weight · inside[Y] · inside[Z]
def edge_uses(forest: Forest, weight: Floats, inside: Floats, seeds: Floats) -> Floats:
    """How often each edge is used, if a derivation from X counts `seeds[X]` times its weight."""
    outside = solve(slopes(forest, weight, inside).T, seeds)
    return outside[forest.head] * weight * inside[forest.left] * inside[forest.right]
