"""Hale's measures for sentences under an MCFG."""

from functools import cached_property

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.core.memory import without_collection
from simcomp.errors import InputError
from simcomp.grammars.chart import Prefix, advance
from simcomp.grammars.mcfg.chart import MCFGChart
from simcomp.grammars.mcfg.grammar import MCFG
from simcomp.grammars.mcfg.productions import Production
from simcomp.grammars.model import GrammarModel

LONGEST_ENDING = 8  # letters
# Nats. The chart's rounding error can grow with the cube of the entropy, and is here about 1e-7.
MAX_ENTROPY = 1000


def _stems(written: str) -> list[str]:
    """What English may have spelt so before an ending: walk-ed, lik-ed, stopp-ed, carri-ed."""
    stems = [written, f"{written}e"]
    if written[-1] == written[-2]:
        stems.append(written[:-1])
    if written.endswith(("i", "ie")):
        stems.append(written[: written.rindex("i")] + "y")
    return stems


class MCFGParser(GrammarModel):
    """Reads sentences under an MCFG. Reports call it `name`.

    Its methods are those of `GrammarModel`.
    """

    grammar: MCFG

    def __init__(self, grammar: MCFG, name: str = "grammar") -> None:
        super().__init__(grammar, name)
        self.remarks += grammar.remarks
        self._held: list[int] = []  # the words in the chart

    def _productions(self) -> list[Production]:
        return self.grammar.rules

    def _tokenise(self, words: list[str]) -> list[list[str]]:
        split = super()._tokenise(words)
        return [[part for token in own for part in self._morphemes(token)] for own in split]

    def _morphemes(self, token: str) -> list[str]:
        """Lexicons often have an ending as a word of its own: "sleeps" is then "sleep -s"."""
        if token in self._index:
            return [token]
        for cut in reversed(range(max(2, len(token) - LONGEST_ENDING), len(token))):
            stem, ending = token[:cut], f"-{token[cut:].lower()}"
            if ending not in self._index:
                continue
            for spelling in _stems(stem):
                [found] = super()._tokenise([spelling])  # in the grammar's letter case
                if len(found) == 1 and found[0] in self._index:
                    return [found[0], ending]
        return [token]

    @cached_property
    def _chart(self) -> MCFGChart:
        entropies = self.grammar.entropies("nats")
        if vast := [name for name, nats in entropies.items() if nats > MAX_ENTROPY]:
            raise InputError(
                f"{self.grammar.source}: the entropy of {self.grammar.describe(vast)} is over "
                f"{MAX_ENTROPY:,} nats, which is the limit. Give the recursive rules less weight."
            )
        probabilities = np.array([rule.weight for rule in self.grammar.rules])
        return MCFGChart(self._derivations.graph, probabilities)

    @without_collection()
    def _prefixes(self, words: list[int], end: bool) -> list[Prefix]:
        held, self._held = self._held, words
        return advance(self._chart, held, words, end)

    def _following(self, words: list[int]) -> Floats:
        self._prefixes(words, end=False)
        return self._chart.next_words()
