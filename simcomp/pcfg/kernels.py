"""Jelinek and Lafferty's prefix sums, one word at a time.

Position j lies after the j-th word. These are plain loops over arrays: numba compiles them for
large jobs, and small ones are done before it would have started.
"""

from typing import NamedTuple

from simcomp.core.arrays import Bools
from simcomp.grammars.linear import Indices
from simcomp.grammars.semiring import Weights
from simcomp.pcfg.layout import Layout


class Cells(NamedTuple):
    expected: Weights  # [k, X]: the weight of the first k words, with an X to start there
    ending_at: Indices  # bounds, in the next three, of the constituents that end at a position
    origin: Indices
    label: Indices
    value: Weights
    # Scratch space; the first two are zero between calls.
    pending: Weights  # [k, pair]: the weight of X → Y … from k to the current word
    inside: Weights  # [X]
    by_pair: Weights
    summed: Bools  # [Y]


# inside(k, j, X) = Σ_m Σ p(X → Y Z) · inside(k, m, Y) · inside(m, j, Z), then the unary closure
def complete(g: Layout, c: Cells, j: int, word: int, scale: complex) -> tuple[complex, float]:
    """Store the constituents that end with the j-th word.

    Returns the weight of the words as a whole sentence, and the least share that a constituent
    has in the probability of the prefix.
    """
    inside, pending, tails, summed = c.inside, c.pending, c.by_pair, c.summed
    parent, child, factor = g.unary
    for t in range(g.tags_of[word], g.tags_of[word + 1]):
        inside[g.tag[t]] = g.emission[t] * scale
    stored, whole, least = c.ending_at[j] + 0, inside[0], 1.0
    for m in range(j - 1, -1, -1):
        for p in range(len(tails)):
            inside[g.head[p]] += pending[m, p]
            pending[m, p] = 0
        for s in range(len(parent)):
            inside[parent[s]] += factor[s] * inside[child[s]]
        for y in range(len(summed)):
            summed[y] = False
            if c.expected[m, y].real == 0:
                inside[y] = 0
            elif inside[y].real != 0:
                least = min(least, inside[y].real * c.expected[m, y].real)
                if g.pairs_of[y] < g.pairs_of[y + 1]:
                    c.origin[stored], c.label[stored], c.value[stored] = m, y, inside[y]
                    stored += 1
        for e in range(c.ending_at[m], c.ending_at[m + 1]):
            left, k, value = c.label[e], c.origin[e], c.value[e]
            first, last = g.pairs_of[left], g.pairs_of[left + 1]
            if not summed[left]:
                summed[left] = True
                for p in range(first, last):
                    tails[p] = 0
                for r in range(g.rules_of[left], g.rules_of[left + 1]):
                    tails[g.pair[r]] += g.weight[r] * inside[g.right[r]]
            for p in range(first, last):
                pending[k, p] += value * tails[p]
        whole = inside[g.start]
        for x in range(len(inside)):
            inside[x] = 0
    c.ending_at[j + 1] = stored
    return whole, least


# expected(j, Z) = Σ_k Σ expected(k, X) · p(X → Y Z) · inside(k, j, Y), then the left-corner closure
def predict(g: Layout, c: Cells, j: int) -> float:
    """Fill in what may start at position j. Returns the least weight that is not zero."""
    expected, begun = c.expected, c.by_pair
    child, parent, factor = g.corner
    for x in range(expected.shape[1]):
        expected[j, x] = 0
    if j == 0:
        expected[j, g.start] = 1 / g.total
    for p in range(len(begun)):
        begun[p] = 0
    for e in range(c.ending_at[j], c.ending_at[j + 1]):
        left, k, value = c.label[e], c.origin[e], c.value[e]
        for p in range(g.pairs_of[left], g.pairs_of[left + 1]):
            begun[p] += value * expected[k, g.head[p]]
    for r in range(len(g.right)):
        expected[j, g.right[r]] += g.weight[r] * begun[g.pair[r]]
    for s in range(len(child)):
        expected[j, child[s]] += factor[s] * expected[j, parent[s]]
    least = 1.0
    for x in range(expected.shape[1]):
        if 0 < expected[j, x].real < least:
            least = expected[j, x].real
    return least
