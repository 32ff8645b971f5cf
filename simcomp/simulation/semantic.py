"""What a word tells about the world."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from simcomp.core.arrays import Floats, Ints
from simcomp.simulation.information import entropy_from_sums, x_log_x
from simcomp.simulation.language.language import Language
from simcomp.simulation.logic.compiler import TooLarge
from simcomp.simulation.space.space import ratio
from simcomp.simulation.world import World

Sets = list[tuple[int, ...]]  # of situations; the first is empty and stands for no words yet
TILE = 256, 512  # prefixes by situations: their beliefs stay in cache


# Folding a + b − a·b over a set gives 1 − Π(1 − μ), taken in logarithms to keep tiny beliefs.
def disjunctions(situations: Floats, sets: Sets) -> Floats:
    """The vector of each set: the disjunction of its `situations`."""
    starts = np.cumsum([0, *map(len, sets)])
    members = np.fromiter(chain.from_iterable(sets), np.int64)
    among = csr_array((np.ones(len(members)), members, starts), (len(sets), len(situations)))
    with np.errstate(divide="ignore"):
        vectors = -np.expm1(among @ np.log1p(-situations))
    vectors[0] = 1
    return vectors


# H_sem(i) = −Σ_z τ_norm(z | w_1…i)·ln τ_norm(z | w_1…i),  τ_norm(z | w) ∝ μ(z)·μ(w)      Eq. 4
def entropy_over_situations(prefixes: Floats, situations: Floats) -> Floats:
    """For each prefix's vector, the entropy of the beliefs in the situations, given it."""

    def block(start: int) -> Floats:
        rows = prefixes[start : start + TILE[0]]
        rows = ratio(rows, rows.max(axis=1, keepdims=True))
        total, weighted = np.zeros((2, len(rows)))
        for first in range(0, len(situations), TILE[1]):
            beliefs = rows @ situations[first : first + TILE[1]].T
            total += beliefs.sum(axis=1)
            weighted += x_log_x(beliefs).sum(axis=1)
        return entropy_from_sums(total, weighted)

    # The threads that BLAS may use take a block each, so their number changes no result.
    blas = ThreadpoolController().select(user_api="blas")
    threads = min((library["num_threads"] for library in blas.info()), default=1)
    with blas.limit(limits=1), ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(block, range(0, len(prefixes), TILE[0]))))


class ExactProbabilities:
    """The world's own probability that some situation of a set is the case.

    The sets are those of `language.situations_by_prefix`. Each is worked out once, when asked for.
    """

    def __init__(self, world: World, language: Language) -> None:
        self._world, self._language = world, language
        self._known = np.full(len(language.situations_by_prefix[0]), np.nan)
        self._known[0] = 1  # no words yet

    def of(self, sets: Ints | slice = slice(None)) -> Floats:
        """For the sets with these numbers, or for all."""
        logic, members = self._world.logic, self._language.situations_by_prefix[0]
        new = np.arange(len(members))[sets][np.isnan(self._known[sets])]
        if len(new):
            situations = self._language.situations
            try:
                unions = [logic.any_of(situations[z] for z in members[number]) for number in new]
            except TooLarge as error:
                raise TooLarge(f"The meanings of the prefixes are too intricate. {error}") from None
            self._known[new] = self._world.probabilities(logic.flatten(unions))
        return self._known[sets]
