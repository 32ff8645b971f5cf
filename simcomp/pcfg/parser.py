"""Hale's measures for sentences, as a table."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Literal

import numpy as np
import pandas as pd

from simcomp.core.units import Unit, per_nat
from simcomp.errors import InputError, nearest
from simcomp.pcfg.binary import binarise
from simcomp.pcfg.chart import Chart, Column, Underflow
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.layout import lay_out
from simcomp.pcfg.overlay import Overlay
from simcomp.pcfg.table import END, Reading, word_table
from simcomp.pcfg.unknown import read_as

Entropy = Literal["exact", "overlay"]
Sentence = str | Sequence[str]
MAX_WORDS = 500


def split(sentence: Sentence, where: str) -> list[str]:
    words = sentence.split() if isinstance(sentence, str) else list(sentence)
    if len(words) > MAX_WORDS:
        raise InputError(f"{where} has {len(words):,} words; the limit is {MAX_WORDS}. Split it.")
    return words


class Parser:
    """Reads sentences under one grammar, whose closures it solves once."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._index = {word: number for number, word in enumerate(grammar.words)}
        self._chart = Chart(lay_out(binarise(grammar)))
        self._held: list[str] = []  # the words in the chart

    @cached_property
    def _overlay(self) -> Overlay:
        return Overlay(self.grammar)

    def _advance(self, chart: Chart, tokens: Sequence[str], end: bool) -> list[Column]:
        for token in tokens[len(chart.columns) - 1 :]:
            if not chart.push(self._index[token]):
                return chart.columns.copy()
        last = chart.end() if end else None
        return chart.columns + ([last] if last else [])

    def _read(self, tokens: Sequence[str | None], end: bool = False) -> tuple[Chart, list[Column]]:
        """Columns up to the first token that is unknown or cannot occur. The chart keeps what
        the tokens share with the last ones read."""
        known = list(takewhile(bool, (token or "" for token in tokens)))
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(self._held, known, strict=False))
        del self._chart.columns[len(list(shared)) + 1 :]
        self._held, end = known, end and len(known) == len(tokens)
        try:
            return self._chart, self._advance(self._chart, known, end)
        except Underflow:
            wide = Chart(self._chart.layout, np.clongdouble)
        try:
            return wide, self._advance(wide, known, end)
        except Underflow:
            raise InputError(
                f"the analyses of '{' '.join(known[:8])} …' differ in probability by more than "
                "floating point can hold. Shorten it, or make the weights less extreme."
            ) from None

    def score(
        self,
        sentences: Iterable[Sentence],
        *,
        entropy: Entropy = "exact",
        unit: Unit = "bits",
        end: bool = False,
    ) -> pd.DataFrame:
        """One row for each word, and with `end` one for each sentence's stopping.

        `status` is ok, unknown or ungrammatical, and after either of those, unscored.
        """
        if entropy not in ("exact", "overlay"):
            raise InputError(f"entropy={entropy}: it should be 'exact' or 'overlay'.")
        given = [sentences] if isinstance(sentences, str) else sentences
        texts = [split(sentence, f"sentence {n}") for n, sentence in enumerate(given, 1)]
        tokens = [tuple(read_as(word, self._index) for word in words) for words in texts]
        scale, measured = per_nat(unit), {}
        self._chart.plan(map(len, set(tokens)))
        for own in sorted(set(tokens), key=lambda own: [token or "" for token in own]):
            surprisals, entropies, *_ = zip(*self._read(own, end)[1], strict=True)
            if entropy == "overlay":
                entropies = self._overlay.entropies([*own, None][: len(entropies) - 1])
            measured[own] = surprisals, entropies
        pairs = zip(texts, tokens, strict=True)
        table = word_table(
            [Reading(words, own, *measured[own]) for words, own in pairs], scale, end
        )
        return table.assign(unit=unit, entropy_kind=entropy)

    def next_words(self, prefix: Sentence = "", top: int | None = 10) -> pd.DataFrame:
        """The likeliest words after a prefix, the end of the sentence among them."""
        words = split(prefix, "the prefix")
        tokens = [read_as(word, self._index) for word in words]
        self._chart.plan([len(words)])
        chart, columns = self._read(tokens)
        if (stuck := len(columns) - 1) < len(words):
            word = words[stuck]
            why = "cannot come there." if tokens[stuck] else "is not in the grammar."
            hint = "" if tokens[stuck] else nearest(word, self._index)
            raise InputError(f"'{word}', word {stuck + 1} of the prefix, {why}{hint}")
        p, options = chart.next_words(), [*self.grammar.words, END]
        best = [n for n in np.argsort(-p.round(14), kind="stable")[:top] if p[n] > 0]
        return pd.DataFrame({"word": [options[n] for n in best], "probability": p[best]})
