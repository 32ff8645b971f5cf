"""A grammar as arrays of rules with at most two children, weighted for entropy.

A probability p is held as the complex number p^(1 + iε) ≈ p + iε·p·ln p. Sums and products of
these carry Σ p·ln p beside Σ p, exactly to rounding: they are the entropy semiring, in a type
that every library can compute with.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from simcomp.core.arrays import Ints
from simcomp.grammars.linear import matrix, solve
from simcomp.grammars.semiring import EPSILON, Weights
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.rules import Word


class Binary(NamedTuple):
    """Rules head → left right. Symbol 0 is nothing: it fills the places that a rule lacks.

    The categories come next, then a symbol for each word that stands in a longer rule. These
    `named` symbols are followed by one for each tail of a rule, shared by the rules that end so.
    """

    head: Ints
    left: Ints
    right: Ints
    weight: Weights
    lexicon: sparse.csr_array  # word × symbol: the weight of symbol → word
    total: Weights  # of all derivations from a symbol: 1 − iε·entropy
    named: int
    start: int


def binarise(grammar: Grammar) -> Binary:
    entropies = grammar.entropies("nats")
    inner = [s for r in grammar.rules if len(r.body) > 1 for s in r.body if isinstance(s, Word)]
    index: dict[Hashable, int] = {s: n for n, s in enumerate([None, *entropies, *sorted({*inner})])}
    named, entropy = len(index), [0.0, *entropies.values()]
    entropy += [0.0] * (named - len(entropy))
    row = {word: number for number, word in enumerate(grammar.words)}
    lexical = [(row[word.text], index[word], 1.0) for word in sorted({*inner})]
    rules = []
    for head, body, p in grammar.rules:
        if len(body) == 1 and isinstance(body[0], Word):
            lexical.append((row[body[0].text], index[head], p))
            continue
        tail = index[body[-1]] if len(body) > 1 else 0
        for symbol in body[-2:0:-1]:
            if (pair := (index[symbol], tail)) not in index:
                index[pair] = len(index)
                rules.append((index[pair], *pair, 1.0))
                entropy.append(entropy[pair[0]] + entropy[tail])
            tail = index[pair]
        rules.append((index[head], index[body[0]] if body else 0, tail, p))
    (heads, lefts, rights), weight = _columns(rules, 3)
    (words, tags), emission = _columns(lexical, 2)
    lexicon = sparse.csr_array((emission, (words, tags)), shape=(len(row), named))
    total = 1 - 1j * EPSILON * np.array(entropy)
    return Binary(heads, lefts, rights, weight, lexicon, total, named, index[grammar.start])


def _columns(rows: Sequence[tuple[float, ...]], indices: int) -> tuple[Ints, Weights]:
    table = np.array(rows).reshape(-1, indices + 1).T
    return table[:-1].astype(np.int64), table[-1] * (1 + 1j * EPSILON * np.log(table[-1]))


def passing(rules: Binary, before: Weights, after: Weights) -> sparse.csc_array:
    """P[X, Y]: the weight of going from X down to its child Y, where a sister to the left of Y
    counts for `before` and one to the right for `after`."""
    child = np.r_[rules.left, rules.right]
    weight = np.r_[rules.weight * after[rules.right], rules.weight * before[rules.left]]
    return matrix(np.tile(rules.head, 2), child, weight * (child > 0), len(rules.total))


# e[X] = Σ p · e[Y] · e[Z] over the rules X → Y Z, by Newton's method from zero
def empty_weights(rules: Binary) -> Weights:
    """The weight of the derivations from each symbol that yield no words."""
    empty = np.zeros_like(rules.total)
    empty[0] = 1
    for _ in range(200):
        residual = -empty
        np.add.at(residual, rules.head, rules.weight * empty[rules.left] * empty[rules.right])
        residual[0] = 0
        if np.all(abs(residual.view(float)) <= 1e-15 * abs(empty.view(float))):
            break
        empty += solve(passing(rules, empty, empty), residual)
    return empty
