"""The likeliest derivations in a forest, which may have cycles.

A derivation's cost is −ln of its probability. Knuth's (1977) algorithm finds each node's cheapest,
and Huang and Chiang's (2005) the next ones, as they are asked for.
"""

import math
from heapq import heapify, heappop, heappush

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.grammars.linear import grouped_by
from simcomp.grammars.mcfg.forest import Forest
from simcomp.grammars.mcfg.normal import HELPER

Choice = tuple[float, int, int, int]  # the cost, an edge, and the ranks of its children's choices
Ranked = tuple[int, int]  # a node, and the rank of one of its derivations, from 0


class Ranking:
    """The derivations of each node of a forest, cheapest first, given each edge's `costs`."""

    def __init__(self, forest: Forest, costs: Floats) -> None:
        size, edges = len(forest.nodes), np.arange(len(costs))
        self._head, self._origin = forest.head.tolist(), forest.origin.tolist()
        self._left, self._right = forest.left.tolist(), forest.right.tolist()
        self._costs: list[float] = costs.tolist()
        self._edges = grouped_by(forest.head, edges, size)
        self._found: list[list[Choice]] = [[] for _ in range(size)]
        self._candidates: dict[int, list[Choice]] = {}
        self._exhausted = {0}
        self._find_cheapest(grouped_by(np.r_[forest.left, forest.right], np.r_[edges, edges], size))

    def _choice(self, edge: int, i: int, j: int) -> Choice:
        left, right = self._found[self._left[edge]][i], self._found[self._right[edge]][j]
        return self._costs[edge] + left[0] + right[0], edge, i, j

    def _find_cheapest(self, users: list[list[int]]) -> None:
        found, heads, missing = self._found, self._head, [2] * len(self._costs)
        least = [math.inf] * len(found)
        agenda: list[tuple[Choice, int]] = [((0.0, -1, 0, 0), 0)]
        while agenda:
            choice, node = heappop(agenda)
            if found[node]:
                continue
            found[node].append(choice)
            for edge in users[node]:
                missing[edge] -= 1
                if missing[edge] or found[heads[edge]]:
                    continue
                choice = self._choice(edge, 0, 0)
                if choice[0] < least[heads[edge]]:
                    least[heads[edge]] = choice[0]
                    heappush(agenda, (choice, heads[edge]))

    def _is_settled(self, node: int, rank: int) -> bool:
        return rank < len(self._found[node]) or node in self._exhausted

    def _find_next(self, node: int) -> Ranked | None:
        """Find a node's next derivation, or give the one of a child that is needed first."""
        _, edge, i, j = self._found[node][-1]
        left, right = self._left[edge], self._right[edge]
        successors = [(right, j + 1, (i, j + 1))]
        if j == 0:  # so that each pair of ranks is reached in one way
            successors.append((left, i + 1, (i + 1, j)))
        for child, rank, _ in successors:
            if not self._is_settled(child, rank):
                return child, rank
        if node not in self._candidates:
            others = [self._choice(other, 0, 0) for other in self._edges[node] if other != edge]
            heapify(others)
            self._candidates[node] = others
        for child, rank, ranks in successors:
            if rank < len(self._found[child]):
                heappush(self._candidates[node], self._choice(edge, *ranks))
        if self._candidates[node]:
            self._found[node].append(heappop(self._candidates[node]))
        else:
            self._exhausted.add(node)
        return None

    def cost(self, node: int, rank: int = 0) -> float:
        """The cost of a node's derivation of that rank; infinite if it has not so many."""
        wanted = [(node, rank)]
        while wanted:
            if self._is_settled(*wanted[-1]):
                wanted.pop()
            elif needed := self._find_next(wanted[-1][0]):
                wanted.append(needed)
        return self._found[node][rank][0] if rank < len(self._found[node]) else math.inf

    def productions(self, node: int, rank: int) -> list[int]:
        """Those of a derivation whose `cost` was asked for: parents first, then left to right."""
        used, agenda = [], [(node, rank)]
        while agenda:
            node, rank = agenda.pop()
            if node:
                _, edge, i, j = self._found[node][rank]
                used.append(self._origin[edge])
                agenda += (self._right[edge], j), (self._left[edge], i)
        return [origin for origin in used if origin != HELPER]
