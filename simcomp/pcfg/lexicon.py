"""The tags of each word.

A word list is a category that only ever stands alone for a single word, as the rare words of a
treebank grammar do. It needs no place in the chart: its words count directly for the tags above it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from simcomp.core.arrays import Floats
from simcomp.grammars.semiring import Weights, weight_of
from simcomp.pcfg.rules import Rule, Symbol, Word

LEVELS = 2  # lists of words and lists of those, as `smoothing` writes them


class Lexicon(NamedTuple):
    """The weights of rewriting a symbol of the chart as a word, directly or through word lists."""

    direct: sparse.csr_array  # word × symbol
    listed: sparse.csr_array  # word × list
    lists: sparse.csr_array  # list × symbol
    least_listed: float  # no way through the lists weighs less, even if it was rounded to 0

    def tags(self, word: int) -> Weights:
        """The weight with which each symbol gives this word."""
        weights = np.zeros(self.direct.shape[1], complex)
        symbols, direct = _row(self.direct, word)
        weights[symbols] = direct
        for word_list, share in zip(*_row(self.listed, word), strict=True):
            symbols, of_list = _row(self.lists, word_list)
            weights[symbols] += share * of_list
        return weights

    def words(self, expected: Floats) -> Floats:
        """The probability of each word, given how far each symbol is expected."""
        return self.direct.real @ expected + self.listed.real @ (self.lists.real @ expected)


def _row(table: sparse.csr_array, row: int) -> tuple[np.ndarray, Weights]:
    """A row's columns and values, a hundred times sooner than by indexing."""
    own = slice(table.indptr[row], table.indptr[row + 1])
    return table.indices[own], table.data[own]


def word_lists(rules: Sequence[Rule], start: str) -> list[str]:
    """The categories that are word lists."""
    in_chart: set[Symbol] = {start}
    unary = []
    for head, body, _ in rules:
        if len(body) != 1:
            in_chart.update((head, *body))
        elif isinstance(body[0], str):
            unary.append((head, body[0]))
    candidates = {rule.head for rule in rules} - in_chart
    lists: set[str] = set()
    for _ in range(LEVELS):
        lists = candidates - {head for head, child in unary if child not in lists}
    return sorted(lists)


def make_lexicon(
    rules: Sequence[Rule], words: list[str], lists: list[str], symbols: list[Symbol | None]
) -> Lexicon:
    """From the `rules` that rewrite one of the `symbols` or `lists` as a word or a list.

    A word among the `symbols` gives itself.
    """
    heads = {head: number for number, head in enumerate([*lists, *symbols])}
    children = {child: number for number, child in enumerate([*lists, *map(Word, words)])}
    inner = [symbol for symbol in symbols if isinstance(symbol, Word)]
    rows = [children[rule.body[0]] for rule in rules] + [children[word] for word in inner]
    columns = [heads[rule.head] for rule in rules] + [heads[word] for word in inner]
    weights = weight_of(np.array([rule.weight for rule in rules] + [1.0] * len(inner)))
    table = sparse.csr_array((weights, (rows, columns)), shape=(len(children), len(heads)))
    n = len(lists)
    listed, nested, tagged = table[n:, :n], table[:n, :n], table[:n, n:]
    least_listed = least(listed.data) * least(nested.data) * least(tagged.data)
    return Lexicon(table[n:, n:], listed, tagged + nested @ tagged, least_listed)


def least(*weights: Weights) -> float:
    """The smallest of these weights that is not 0, or 1 if there is none."""
    return min(float(abs(own).min(initial=1, where=own != 0)) for own in weights)
