"""A world's decision diagram in layers: every path passes one node for each variable.

A path to the true leaf is a state. An edge has a weight, and a state weighs the product of its
edges' weights. Weights are kept as logarithms, with −∞ for an edge that is closed. Every array
over a layer's edges is (value, node): row 0 for the variable false, and row 1 for true.
"""

from dataclasses import dataclass

import numpy as np

from simcomp.core.arrays import Bools, Floats, Ints
from simcomp.simulation.logic.compiler import TooLarge
from simcomp.simulation.logic.diagram import Diagram

MAX_NODES = 20_000_000  # about a gigabyte


@dataclass(frozen=True)
class Layers:
    """For each variable, the node of the next layer that each edge leads to.

    `accepting` says which of the nodes after the last layer is the true leaf.
    """

    variables: list[str]
    successors: list[Ints]
    accepting: Bools

    @classmethod
    def of(cls, diagram: Diagram) -> "Layers":
        """The layers of a diagram with one root. A node that skips a layer is repeated in it."""
        nodes, successors, size = diagram.roots, [], 0
        for level in range(len(diagram.variables)):
            tested = diagram.level[nodes] == level
            children = np.where(tested, [diagram.low[nodes], diagram.high[nodes]], nodes)
            nodes, successor = np.unique(children, return_inverse=True)
            successors.append(successor.reshape(2, -1))
            size += len(nodes)
            if size > MAX_NODES:
                raise TooLarge(f"The decision diagram has over {MAX_NODES:,} nodes when unfolded.")
        return cls(diagram.variables, successors, nodes == 1)

    # Z(node) = Σ_v w(v)·Z(successor for v);  P(v | node) = w(v)·Z(successor for v) / Z(node)
    def choices(self, log_weights: list[Floats]) -> tuple[list[Floats], float]:
        """ln P(value | node) for each layer, and ln Z, the weight of all states together."""
        log_z = np.where(self.accepting, 0.0, -np.inf)
        choices = []
        for successor, log_weight in zip(self.successors[::-1], log_weights[::-1], strict=True):
            branches = log_z[successor] + log_weight
            log_z = np.logaddexp(*branches)
            choices.append(branches - np.where(np.isfinite(log_z), log_z, 0))
        return choices[::-1], float(log_z[0])

    def used_edges(self, log_weights: list[Floats]) -> list[Bools]:
        """For each layer, which edges lie on the path of some state."""
        used, reached = [], np.zeros(1, np.int64)
        for successor, choice in zip(self.successors, self.choices(log_weights)[0], strict=True):
            edges = np.zeros(successor.shape, bool)
            edges[:, reached] = np.isfinite(choice[:, reached])
            used.append(edges)
            reached = np.unique(successor[edges])
        return used

    def count_states(self, log_weights: list[Floats]) -> int:
        """The exact number of paths to the true leaf that take no closed edge."""
        counts = self.accepting.astype(int).astype(object)
        for successor, log_weight in zip(self.successors[::-1], log_weights[::-1], strict=True):
            counts = np.where(np.isfinite(log_weight), counts[successor], 0).sum(axis=0)
        return int(counts[0])
