"""Random intercepts for two crossed factors, such as words and participants, in closed form.

The rows' covariance is σ²V, with V = I + λa ZaZa' + λb ZbZb'. Z marks each row's level of a
factor, and λ is the ratio of that factor's variance to σ². Factor a is the one with more levels.
Its block is diagonal, so all that is left to solve has the size of b:

    d = λa / (1 + λa na)                   na, nb: the rows at each level
    S = I + λb (diag nb − N' diag d N)     N = Za'Zb: the rows at each pair of levels
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from simcomp.core.arrays import Floats, Ints

BLOCK = 4_000_000  # cells of N that are held as a dense array at once: 32 MB


class Solution(NamedTuple):
    """For given ratios and the columns M: log |V|, M'V⁻¹M, the intercepts of b, and d."""

    log_determinant: float
    products: Floats
    of_b: Floats
    d: Floats


class Crossed:
    """The sums of some columns by the levels of two factors, from which any ratios are solved.

    Args:
        columns: M, with a row for each observation.
        factors: For each of the two factors, each row's level, counted from 0.
        sizes: Their numbers of levels. A level may have no rows.
    """

    def __init__(self, columns: Floats, factors: list[Ints], sizes: list[int]) -> None:
        self.a, self.b = (0, 1) if sizes[0] >= sizes[1] else (1, 0)
        ones, rows = np.ones(len(columns)), np.arange(len(columns) + 1)
        marks = [
            sparse.csr_array((ones, levels, rows), shape=(len(columns), size))
            for levels, size in zip(factors, sizes, strict=True)
        ]
        self.counts = [z.sum(axis=0) for z in marks]
        self.sums = [z.T @ columns for z in marks]
        self.products = columns.T @ columns
        shape = sizes[self.a], sizes[self.b]
        self.pairs = sparse.csr_array((ones, (factors[self.a], factors[self.b])), shape=shape)
        step = max(1, BLOCK // shape[1])
        self._blocks = [(at, self.pairs[at : at + step]) for at in range(0, shape[0], step)]
        self._last: tuple[float, Floats, Floats] | None = None  # λa, with its `_without_a`

    def solve(self, ratios: Floats) -> Solution:
        """The solution for the two factors' λ."""
        ratio_a, ratio_b = ratios[self.a], ratios[self.b]
        counts_a, sums_a = self.counts[self.a], self.sums[self.a]
        d = (ratio_a / (1 + ratio_a * counts_a))[:, None]
        if self._last is None or self._last[0] != ratio_a:
            self._last = ratio_a, *self._without_a(d)
        _, overlap, sums_b = self._last
        factor = cho_factor(np.eye(len(overlap)) + ratio_b * overlap, check_finite=False)
        of_b = ratio_b * cho_solve(factor, sums_b, check_finite=False)
        log_determinant = (
            np.log1p(ratio_a * counts_a).sum() + 2 * np.log(factor[0].diagonal()).sum()
        )
        products = self.products - sums_a.T @ (d * sums_a) - sums_b.T @ of_b
        return Solution(log_determinant, products, of_b, d)

    def _without_a(self, d: Floats) -> tuple[Floats, Floats]:
        """diag nb − N' diag d N, and the sums by b that the intercepts of a leave."""
        overlap, sums_b = np.diag(self.counts[self.b]), self.sums[self.b].copy()
        for at, block in self._blocks:
            root = np.sqrt(d[at : at + block.shape[0]])
            scaled = block.toarray()
            scaled *= root
            overlap -= scaled.T @ scaled
            sums_b -= scaled.T @ (root * self.sums[self.a][at : at + block.shape[0]])
        return overlap, sums_b

    def intercepts(self, solution: Solution) -> list[Floats]:
        """Each factor's predicted intercepts: a row for each level, a column for each of M."""
        of_a = solution.d * (self.sums[self.a] - self.pairs @ solution.of_b)
        return [of_a, solution.of_b] if self.a == 0 else [solution.of_b, of_a]
