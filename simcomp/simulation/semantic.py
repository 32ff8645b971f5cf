"""What a word tells about the world."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from simcomp.core.arrays import Floats
from simcomp.simulation.information import entropy_from_sums, x_log_x
from simcomp.simulation.language.language import Language
from simcomp.simulation.logic.compiler import TooLarge
from simcomp.simulation.space.space import ratio
from simcomp.simulation.world import World

Sets = list[tuple[int, ...]]  # of situations; the first is empty and stands for no words yet
TILE = 256, 512  # prefixes by situations: their beliefs stay in cache


# Folding a + b − a·b over a set gives 1 − Π(1 − μ), taken in logarithms to keep tiny beliefs.
def disjunctions(situations: Floats, sets: Sets) -> Floats:
    starts = np.cumsum([0, *map(len, sets)])
    members = np.fromiter(chain.from_iterable(sets), np.int64)
    among = csr_array((np.ones(len(members)), members, starts), (len(sets), len(situations)))
    with np.errstate(divide="ignore"):
        vectors = -np.expm1(among @ np.log1p(-situations))
    vectors[0] = 1
    return vectors


# H_sem(i) = −Σ_z τ_norm(z | w_1…i)·ln τ_norm(z | w_1…i),  τ_norm(z | w) ∝ μ(z)·μ(w)      Eq. 4
def entropy_over_situations(prefixes: Floats, situations: Floats) -> Floats:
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


def exact_probabilities(world: World, language: Language, sets: Sets) -> Floats:
    """The world's own probability that some situation of each set is the case."""
    logic = world.logic
    try:
        unions = [logic.any_of(language.situations[z] for z in members) for members in sets[1:]]
    except TooLarge as error:
        raise TooLarge(f"The meanings of the prefixes are too intricate. {error}") from None
    return world.probabilities(logic.flatten([logic.true, *unions]))
