"""What a word tells about the world."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from simcomp.core.arrays import Floats, Ints, Singles
from simcomp.simulation.information import entropy_from_sums, x_log_x
from simcomp.simulation.language.language import Language
from simcomp.simulation.logic.compiler import TooLarge
from simcomp.simulation.space.space import ratio
from simcomp.simulation.world import World

Sets = list[tuple[int, ...]]  # of situations; the first is empty and stands for no words yet
TILE = 256, 512  # prefixes by situations: their beliefs stay in cache
MANY = 10_000  # situations; with fewer, all their pairs take seconds in float64
LEAST = 1e-18  # its square is no subnormal number in float32, and those are slow
FAINT = 1e9 * LEAST  # a mean belief this far above it is moved by under 1e-7


# Folding a + b − a·b over a set gives 1 − Π(1 − μ), taken in logarithms to keep tiny beliefs.
def disjunctions(situations: Floats, sets: Sets) -> Floats:
    """The vector of each set: the disjunction of its `situations`."""
    starts = np.cumsum([0, *map(len, sets)])
    members = np.fromiter(chain.from_iterable(sets), np.int64)
    used, columns = np.unique(members, return_inverse=True)  # one sentence needs few of them
    among = csr_array((np.ones(len(members)), columns, starts), (len(sets), len(used)))
    with np.errstate(divide="ignore"):
        vectors = -np.expm1(among @ np.log1p(-situations[used]))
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

    return np.concatenate(list(_in_threads(block, range(0, len(prefixes), TILE[0]))))


def entropy_of_sets(sets: Sets, vectors: Floats, situations: Floats) -> Floats:
    """Eq. 4 for some `sets` of situations, whose disjunctions are the `vectors`.

    Working in bulk does all the situations in the time that about a third of them take singly. So
    it is used if the language is large, and that many of the sets are a single situation.
    """
    is_single = np.array([len(members) == 1 for members in sets])
    if len(situations) < MANY or is_single.sum() < len(situations) / 3:
        return entropy_over_situations(vectors, situations)
    found, entropies = entropy_in_bulk(vectors[~is_single], situations), np.empty(len(sets))
    entropies[is_single] = found[[members[0] for members in sets if len(members) == 1]]
    entropies[~is_single] = found[len(situations) :]
    return entropies


# With μ = s·u, where the largest element of u is 1, a belief is ∝ s_z·g for g = u(w)·u(z), and
#     Σ_z (s_z·g)·ln(s_z·g) = Σ_z s_z·g·ln g + u(w)·Σ_z μ(z)·ln s_z
# Only the first sum needs every pair. Its g are of a size that float32 can hold, and each pair of
# situations serves both.
def entropy_in_bulk(prefixes: Floats, situations: Floats) -> Floats:
    """Eq. 4 for each of the `situations` and then each of the `prefixes`, to within 1e-6."""
    count, every = len(situations), np.vstack([situations, prefixes])
    sizes = every.max(axis=1)
    shapes = np.divide(every, sizes[:, None], out=every, where=sizes[:, None] > 0)
    sizes = np.nan_to_num(ratio(sizes[:count], sizes[:count].max(keepdims=True)))
    total, rest = np.array([sizes, x_log_x(sizes)]) @ shapes[:count] @ shapes.T
    singles = (np.maximum(x, LEAST, dtype=np.float32) for x in (shapes, sizes))
    entropies = entropy_from_sums(total, _pair_sums(*singles) + rest)
    # Raising a value to LEAST can show only where all the beliefs are faint.
    faint = np.flatnonzero(total < FAINT * shapes.shape[1] * count)
    if len(faint):
        entropies[faint] = entropy_over_situations(shapes[faint], situations)
    return entropies


def _pair_sums(shapes: Singles, sizes: Singles) -> Floats:
    """Σ_z s_z·g·ln g for each row of `shapes`. The first rows are the situations', with `sizes`."""
    count, side = len(sizes), TILE[1]

    def block(start: int) -> Floats:
        rows = slice(start, min(start + side, count if start < count else len(shapes)))
        sums = np.zeros(len(shapes))
        for first in range(0, min(start + 1, count), side):
            columns = slice(first, min(first + side, count))
            terms = shapes[rows] @ shapes[columns].T
            terms *= np.log(terms)
            sums[rows] += terms @ sizes[columns]
            if first < start < count:
                sums[columns] += sizes[rows] @ terms
        return sums

    starts = [*range(0, count, side), *range(count, len(shapes), side)]
    return sum(_in_threads(block, starts), np.zeros(len(shapes)))


def _in_threads(block: Callable[[int], Floats], starts: Iterable[int]) -> Iterator[Floats]:
    """The threads that BLAS may use take a block each, so their number changes no result."""
    blas = ThreadpoolController().select(user_api="blas")
    threads = min((library["num_threads"] for library in blas.info()), default=1)
    with blas.limit(limits=1), ThreadPoolExecutor(threads) as pool:
        yield from pool.map(block, starts)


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
