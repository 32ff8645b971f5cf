"""Exact surprisal and entropy for a stack of words."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.grammars.semiring import EPSILON
from simcomp.pcfg.kernels import Cells, complete, predict
from simcomp.pcfg.layout import Layout

INTERPRETED_STEPS = 4_000_000  # Python takes these in less time than numba takes to compile


class Underflow(ArithmeticError):
    """An analysis too unlikely for the chart's numbers may have come to matter."""


class Column(NamedTuple):
    """What is known after a word, in nats."""

    surprisal: float
    entropy: float
    ending: complex = 0  # the weight of stopping here
    doubt: float = -math.inf  # surprisal since an analysis first came close to underflow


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
    """`columns[j]` describes the first j words; delete columns to go back to a shorter prefix.

    Each word is divided by its own weight, so that the prefix always weighs 1.
    """

    def __init__(self, layout: Layout, dtype: Any = np.complex128) -> None:
        self.layout, self.steps = layout, 0
        self.kernels: tuple[Callable[..., Any], ...] = complete, predict
        self.floor = np.finfo(dtype).tiny * 1e58
        self.tolerance = -float(np.log(self.floor)) - 75  # keeps what was lost below e⁻⁷⁵
        self.named, pairs = len(layout.pairs_of) - 1, len(layout.head)
        self.cells = Cells(
            expected=np.zeros((1, layout.symbols), dtype),
            ending_at=np.zeros(2, np.uint32),
            origin=np.zeros(0, np.uint32),
            label=np.zeros(0, np.uint32),
            value=np.zeros(0, dtype),
            pending=np.zeros((1, pairs), dtype),
            inside=np.zeros(layout.symbols, dtype),
            by_pair=np.zeros(pairs, dtype),
            summed=np.zeros(self.named, bool),
        )
        doubt = 0 if predict(layout, self.cells, 0) < self.floor else -math.inf
        entropy = -layout.total.imag / EPSILON
        self.columns = [Column(0, entropy, layout.empty / layout.total, doubt)]

    def plan(self, lengths: Iterable[int]) -> None:
        """Compile the kernels if sentences of these lengths, with those before, are worth it."""
        g = self.layout
        per_span = g.symbols + self.named + len(g.head) + len(g.pair) + len(g.unary.target)
        self.steps += sum((n + 3) * n // 2 * (per_span + n // 3) for n in lengths)
        if self.steps > INTERPRETED_STEPS or _compiled.cache_info().currsize:
            self.kernels = _compiled()

    # Z = Σ p^(1 + iε) over the derivations that start with the prefix;  H = ln Z − Σ p ln p / Z
    def _after(self, weight: Any) -> Column | None:
        last = self.columns[-1]
        surprisal = -float(np.log(weight.real)) if weight.real > 0 else math.inf
        if last.doubt + surprisal > self.tolerance:
            raise Underflow
        if surprisal == math.inf:
            return None
        entropy = last.entropy - surprisal - float(weight.imag / weight.real) / EPSILON
        return Column(surprisal, entropy, 0, last.doubt + surprisal)

    def _make_room(self, j: int) -> None:
        if len(self.cells.ending_at) < j + 2:
            self.cells = _grown(self.cells, ["ending_at", "expected", "pending"], j + 2)
        if len(self.cells.value) < (most := int(self.cells.ending_at[j]) + j * self.named):
            self.cells = _grown(self.cells, ["origin", "label", "value"], most)

    def push(self, word: int) -> Column | None:
        """Read a word, unless it cannot come next."""
        g, j = self.layout, len(self.columns)
        tags = slice(g.tags_of[word], g.tags_of[word + 1])
        weight = g.emission[tags].dot(self.cells.expected[j - 1].take(g.tag[tags]))
        if (column := self._after(weight)) is None:
            return None
        self._make_room(j)
        whole, least = self.kernels[0](g, self.cells, j, word, 1 / weight)
        faint = min(least, self.kernels[1](g, self.cells, j)) < self.floor
        doubt = max(column.doubt, 0 if faint else -math.inf)
        self.columns.append(Column(column.surprisal, column.entropy, whole / g.total, doubt))
        return self.columns[-1]

    def end(self) -> Column | None:
        """The sentence's stopping here, if it can."""
        return self._after(self.columns[-1].ending)

    def next_words(self) -> Floats:
        """The probability of each word's coming next, and lastly of the end."""
        g, expected = self.layout, self.cells.expected[len(self.columns) - 1].real
        words = np.add.reduceat(g.emission.real * expected[g.tag], g.tags_of[:-1])
        return np.append(words, self.columns[-1].ending.real).astype(float)
