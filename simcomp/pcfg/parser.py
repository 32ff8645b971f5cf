"""Hale's measures for sentences under a PCFG."""

from functools import cached_property

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.errors import InputError
from simcomp.grammars.chart import Prefix, advance
from simcomp.grammars.mcfg.productions import Production
from simcomp.grammars.model import GrammarModel, Scorer
from simcomp.grammars.table import Scored
from simcomp.pcfg.binary import binarise
from simcomp.pcfg.chart import Chart, Underflow
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.layout import lay_out
from simcomp.pcfg.left_recursion import remove_left_recursion
from simcomp.pcfg.overlay import Overlay
from simcomp.pcfg.rules import as_productions
from simcomp.pcfg.unknown import read_as


class Parser(GrammarModel):
    """Reads sentences under a PCFG, whose closures it solves once. Reports call it `name`.

    Its other methods are those of `GrammarModel`.
    """

    grammar: Grammar

    def __init__(self, grammar: Grammar, name: str = "grammar") -> None:
        super().__init__(grammar, name)
        self._chart = Chart(lay_out(binarise(grammar)))
        self._held: list[int] = []  # the words in the chart

    def _productions(self) -> list[Production]:
        return as_productions(self.grammar.rules)

    def without_left_recursion(self) -> "Parser":
        """The model of the grammar that `remove_left_recursion` gives."""
        parser = Parser(remove_left_recursion(self.grammar), self.name)
        parser.derived, parser.remarks = self.derived or "remove_left_recursion", self.remarks
        return parser

    def _plan(self, lengths: list[int]) -> None:
        self._chart.plan(lengths)

    def _read_as(self, token: str) -> str | None:
        return super()._read_as(token) or read_as(token, self._index)

    def _read(self, words: list[int], end: bool) -> tuple[Chart, list[Prefix]]:
        """What underflows in the usual chart is read again in a wider one."""
        held, self._held = self._held, words
        try:
            return self._chart, advance(self._chart, held, words, end)
        except Underflow:
            wide = Chart(self._chart.layout, np.clongdouble)
        try:
            return wide, advance(wide, [], words, end)
        except Underflow:
            opening = " ".join(self.grammar.words[word] for word in words[:8])
            raise InputError(
                f"the analyses of '{opening} …' differ in probability by more than "
                "floating point can hold. Shorten it, or make the weights less extreme."
            ) from None

    def _prefixes(self, words: list[int], end: bool) -> list[Prefix]:
        return self._read(words, end)[1]

    def _following(self, words: list[int]) -> Floats:
        return self._read(words, end=False)[0].next_words()

    @cached_property
    def _overlay(self) -> Overlay:
        return Overlay(self.grammar)

    def _overlaid(self, sentences: list[list[str]], end: bool) -> list[Scored]:
        overlaid = []
        for sentence in self._scored(sentences, end):
            read = len(sentence.entropies) - 1  # the possible words, and perhaps the end, as None
            possible = [*sentence.read_as, None][:read]
            overlaid.append(sentence._replace(entropies=self._overlay.entropies(possible)))
        return overlaid

    def _scorer(self, entropy: str) -> Scorer:
        return self._overlaid if entropy == "overlay" else super()._scorer(entropy)
