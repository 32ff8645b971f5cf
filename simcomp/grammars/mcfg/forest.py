"""The derivations below some nodes as arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcomp.grammars.inside import Edges
from simcomp.grammars.mcfg.nodes import NOTHING, Node
from simcomp.grammars.mcfg.normal import HELPER


class Forest(NamedTuple):
    """Edges head → left right, with the production that each stands for.

    Node 0 is nothing. It has no edge, and weighs 1. A word has one edge, to nothing.
    """

    nodes: dict[Node, int]
    head: NDArray[np.int32]
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    origin: NDArray[np.int32]

    def weighted(self, weight: NDArray[Any]) -> Edges:
        """Its edges, with a `weight` for each."""
        return Edges(self.head, self.left, self.right, weight)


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
