"""Exact surprisal and entropy for a stack of words."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.grammars.semiring import entropy_of
from simcomp.pcfg.kernels import Cells, complete, predict
from simcomp.pcfg.layout import Layout
from simcomp.pcfg.precision import limits

INTERPRETED_STEPS = 4_000_000  # Python takes these in less time than numba takes to compile
NO_DOUBT = -math.inf


class Underflow(ArithmeticError):
    """An analysis too unlikely for the chart's numbers may have come to matter."""


class Column(NamedTuple):
    """What is known after a word, in nats."""

    surprisal: float
    entropy: float
    ending: complex = 0  # the weight of stopping here
    doubt: float = NO_DOUBT  # the surprisal since an analysis may first have been lost


@cache
def _compiled() -> tuple[Callable[..., Any], ...]:
    from simcomp.core.jit import kernel  # loads numba

    return kernel(complete), kernel(predict)


def _grown(cells: Cells, names: list[str], length: int) -> Cells:
    larger: dict[str, Any] = {}
    for name in names:
        array = getattr(cells, name)
        larger[name] = np.zeros((2 * length, *array.shape[1:]), array.dtype)
        larger[name][: len(array)] = array
    return cells._replace(**larger)


class Chart:
    """The analyses of a prefix under a grammar's `layout`, in complex numbers of type `dtype`.

    `columns[j]` describes the first j words; delete columns to go back to a shorter prefix.
    Each word is divided by its own weight, so that the prefix always weighs 1.
    """

    def __init__(self, layout: Layout, dtype: Any = np.complex128) -> None:
        self.layout, self._steps = layout, 0
        self.kernels: tuple[Callable[..., Any], ...] = complete, predict
        self._limits = limits(layout, dtype)
        phrases = layout.phrases
        self._named, bodies = len(phrases.bodies_of) - 1, len(phrases.right)
        self.cells = Cells(
            expected=np.zeros((1, layout.symbols), dtype),
            wanted=np.zeros((1, bodies), dtype),
            ending_at=np.zeros(2, np.uint32),
            origin=np.zeros(0, np.uint32),
            label=np.zeros(0, np.uint32),
            value=np.zeros(0, dtype),
            pending=np.zeros((1, bodies), dtype),
            inside=np.zeros(layout.symbols, dtype),
        )
        doubt = 0 if predict(phrases, self.cells, 0) < self._limits.faint else NO_DOUBT
        self.columns = [Column(0, entropy_of(phrases.total), layout.empty / phrases.total, doubt)]

    def plan(self, lengths: Iterable[int]) -> None:
        """Compile the kernels if sentences of these lengths, with those before, are worth it."""
        phrases = self.layout.phrases
        loops = len(phrases.right), len(phrases.head), len(phrases.unary.target)  # of `complete`
        per_span = self.layout.symbols + self._named + sum(loops)
        for n in lengths:
            spans, splits = n * (n + 3) // 2, n // 3  # predicting costs about one span a word
            self._steps += spans * (per_span + splits)
        if self._steps > INTERPRETED_STEPS or _compiled.cache_info().currsize:
            self.kernels = _compiled()

    def _after(self, weight: Any) -> Column | None:
        """The column after something of this weight, given the prefix; None if it is impossible."""
        last = self.columns[-1]
        surprisal = -float(np.log(weight.real)) if weight.real > 0 else math.inf
        doubt = NO_DOUBT if last.doubt == NO_DOUBT else last.doubt + surprisal
        if doubt > self._limits.tolerance or surprisal == -math.inf:
            raise Underflow
        if surprisal == math.inf:
            return None
        return Column(surprisal, last.entropy + entropy_of(weight), 0, doubt)

    def _make_room(self, j: int) -> None:
        if len(self.cells.ending_at) < j + 2:
            self.cells = _grown(self.cells, ["ending_at", "expected", "wanted", "pending"], j + 2)
        most = int(self.cells.ending_at[j]) + j * self._named
        if len(self.cells.value) < most:
            self.cells = _grown(self.cells, ["origin", "label", "value"], most)

    def push(self, word: int) -> Column | None:
        """Read a word, given by its place in the vocabulary, unless it cannot come next."""
        phrases, j = self.layout.phrases, len(self.columns)
        tags = self.layout.lexicon.tags(word)
        weight = (tags * self.cells.expected[j - 1, : self._named]).sum()
        if (column := self._after(weight)) is None:
            return None
        self._make_room(j)
        completing, predicting = self.kernels
        try:
            self.cells.inside[: self._named] = tags * (1 / weight)
            whole, least_found = completing(phrases, self.cells, j)
        except KeyboardInterrupt:  # in a notebook, the chart will be used again
            self.cells.inside[:] = self.cells.pending[:] = 0
            raise
        least_expected = predicting(phrases, self.cells, j)
        if min(least_found, least_expected) < self._limits.faint:
            column = column._replace(doubt=max(column.doubt, 0))
        self.columns.append(column._replace(ending=whole / phrases.total))
        return self.columns[-1]

    def end(self) -> Column | None:
        """The sentence's stopping here, if it can."""
        return self._after(self.columns[-1].ending)

    def next_words(self) -> Floats:
        """The probability of each word's coming next, and lastly of the end."""
        expected = self.cells.expected[len(self.columns) - 1, : self._named].real.astype(float)
        return np.append(self.layout.lexicon.words(expected), float(self.columns[-1].ending.real))
