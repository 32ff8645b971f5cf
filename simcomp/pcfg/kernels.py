"""Jelinek and Lafferty's prefix sums, one word at a time.

Position j lies after the j-th word. These are plain loops over arrays: numba compiles them for
large jobs, and small ones are done before it would have started. Each keeps the
least weight that it met, by which `precision` tells whether anything may have been lost.
"""

from typing import NamedTuple

from simcomp.grammars.linear import Indices
from simcomp.grammars.semiring import Weights
from simcomp.pcfg.layout import Phrases


class Cells(NamedTuple):
    """The chart's numbers."""

    expected: Weights  # [k, X]: the weight of the first k words, with an X to start there
    wanted: Weights  # [k, body]: the same, with a rule's body Y Z to start there
    ending_at: Indices  # bounds, in the next three, of the constituents that end at a position
    origin: Indices
    label: Indices
    value: Weights
    # Scratch space, which is zero between words.
    pending: Weights  # [k, body]: the weight of Y Z from k to the current word
    inside: Weights  # [X]


# inside(k, j, X) = Σ p(X → Y Z) · Σ_m inside(k, m, Y) · inside(m, j, Z), then the unary closure
def complete(g: Phrases, c: Cells, j: int) -> tuple[complex, float]:
    """Store the constituents that end with the j-th word, whose tags are in `c.inside`.

    Returns the weight of the words as a whole sentence, and the least weight on the way there.
    """
    bodies_of, right, rules_of, head, weight = g.bodies_of, g.right, g.rules_of, g.head, g.weight
    child, steps_of, parent, factor = g.unary
    expected, _, ending_at, origin, label, value, pending, inside = c
    stored, whole, least = int(ending_at[j]), inside[0], 1.0
    for m in range(j - 1, -1, -1):
        # From bodies to their heads.
        for b in range(len(right)):
            found = pending[m, b]
            if found.real != 0:
                pending[m, b] = 0
                for r in range(rules_of[b], rules_of[b + 1]):
                    inside[head[r]] += weight[r] * found
        # Up the unary chains.
        for run in range(len(child)):
            found = inside[child[run]]
            if found.real != 0:
                least = min(least, found.real)
                for s in range(steps_of[run], steps_of[run + 1]):
                    inside[parent[s]] += factor[s] * found
        # Keep what was expected and can be a left child.
        for y in range(len(bodies_of) - 1):
            if expected[m, y].real == 0:
                inside[y] = 0
            elif inside[y].real != 0 and bodies_of[y] < bodies_of[y + 1]:
                origin[stored], label[stored], value[stored] = m, y, inside[y]
                stored += 1
        # Join each left child that ends at m to a right child that starts there.
        for e in range(ending_at[m], ending_at[m + 1]):
            left, k, found = label[e], origin[e], value[e]
            for b in range(bodies_of[left], bodies_of[left + 1]):
                if inside[right[b]].real != 0:
                    joined = found * inside[right[b]]
                    pending[k, b] += joined
                    least = min(least, joined.real)
        whole = inside[g.start]
        for x in range(len(inside)):
            inside[x] = 0
    ending_at[j + 1] = stored
    return whole, least


# expected(j, Z) = Σ_k wanted(k, Y Z) · inside(k, j, Y), then the left-corner closure
# wanted(j, Y Z) = Σ_X expected(j, X) · p(X → Y Z)
def predict(g: Phrases, c: Cells, j: int) -> float:
    """Fill in what may start at position j. Returns the least weight on the way there."""
    bodies_of, right, rules_of, head, weight = g.bodies_of, g.right, g.rules_of, g.head, g.weight
    parent, steps_of, child, factor = g.corner
    expected, wanted, least = c.expected[j], c.wanted, 1.0
    for x in range(len(expected)):
        expected[x] = 0
    if j == 0:
        expected[g.start] = 1 / g.total
    # The right sisters of the constituents that end here.
    for e in range(c.ending_at[j], c.ending_at[j + 1]):
        left, k, found = c.label[e], c.origin[e], c.value[e]
        for b in range(bodies_of[left], bodies_of[left + 1]):
            if wanted[k, b].real != 0:
                begun = found * wanted[k, b]
                expected[right[b]] += begun
                least = min(least, begun.real)
    # Down their left corners.
    for run in range(len(parent)):
        above = expected[parent[run]]
        if above.real != 0:
            least = min(least, above.real)
            for s in range(steps_of[run], steps_of[run + 1]):
                expected[child[s]] += factor[s] * above
    for b in range(len(right)):
        total = 0 * expected[0]  # a zero as wide as the chart's numbers
        for r in range(rules_of[b], rules_of[b + 1]):
            total += weight[r] * expected[head[r]]
        wanted[j, b] = total
    for x in range(len(expected)):
        if 0 < expected[x].real < least:
            least = expected[x].real
    return least
