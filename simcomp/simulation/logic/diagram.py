"""Decision diagrams as flat arrays, and their values over vectors."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from simcomp.core.arrays import Floats, Ints

CELLS = 2**23  # values held at once


@dataclass(frozen=True)
class Diagram:
    """Several formulas, sharing nodes. Node 0 is false and node 1 is true.

    A node tests the variable at its `level`, and leads to `low` if that is false and to `high` if
    it is true. Each formula starts at one of the `roots`.
    """

    variables: list[str]  # by level
    level: Ints  # len(variables) for nodes 0 and 1
    low: Ints
    high: Ints
    roots: Ints

    def levels(self) -> list[Ints]:
        """For each variable in turn, the nodes that test it."""
        order = np.argsort(self.level, kind="stable")
        ends = np.searchsorted(self.level[order], np.arange(1, len(self.variables) + 1))
        return np.split(order, ends)[:-1]

    def select(self, roots: Ints) -> "Diagram":
        """The part below the nodes `roots`."""
        keep = np.zeros(len(self.level), bool)
        keep[:2] = keep[roots] = True
        for nodes in self.levels():
            kept = nodes[keep[nodes]]
            keep[self.low[kept]] = keep[self.high[kept]] = True
        renamed = np.cumsum(keep) - 1
        low, high = renamed[self.low[keep]], renamed[self.high[keep]]
        return Diagram(self.variables, self.level[keep], low, high, renamed[roots])

    # μ(node) = μ(atom)·μ(high) + (1 − μ(atom))·μ(low): exact for independent atoms. Nothing
    # is subtracted from a result, so beliefs of 1e-50 keep their digits.
    def evaluate(self, atoms: list[str], vectors: Floats) -> Iterator[tuple[slice, Floats]]:
        """The values of the formulas, given the atoms' `vectors` as (dimension, atom).

        Yields a slice of the dimensions at a time, with its values as (formula, dimension).
        """
        column = {name: j for j, name in enumerate(atoms)}
        levels = [(column[v], n) for v, n in zip(self.variables, self.levels(), strict=True)]
        step = max(1, CELLS // len(self.level))
        for start in range(0, len(vectors), step):
            block = np.ascontiguousarray(vectors[start : start + step].T, dtype=float)
            values = np.empty((len(self.level), block.shape[1]))
            values[0], values[1] = 0, 1
            for j, nodes in reversed(levels):
                high, low = values[self.high[nodes]], values[self.low[nodes]]
                values[nodes] = block[j] * high + (1 - block[j]) * low
            yield slice(start, start + step), np.minimum(values[self.roots], 1)
