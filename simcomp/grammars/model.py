"""A grammar as a model: what is done alike for every kind of grammar."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any, Protocol

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats
from simcomp.core.defaults import defaults
from simcomp.core.model import Model
from simcomp.core.text import Text, composed
from simcomp.core.units import Unit, per_nat
from simcomp.errors import InputError, nearest
from simcomp.grammars.caveats import stand_ins, unfinished
from simcomp.grammars.chart import Prefix
from simcomp.grammars.measures import MEASURES, NOTES
from simcomp.grammars.table import END, Scored, token_table

MAX_WORDS = 500  # the longest sentences of newspapers have about half as many
TIE = 14  # decimals within which two probabilities are the same, and keep the vocabulary's order

Tokens = str | Sequence[str]  # a grammar's own tokens: between spaces, or listed


class WeightedGrammar(Protocol):
    """What a parser needs to know of its grammar."""

    start: str
    words: list[str]
    rescaled: dict[str, float]

    @property
    def rules(self) -> Sequence[Any]: ...

    def entropies(self, unit: Unit = "bits") -> dict[str, float]:
        """Grenander's entropy of a derivation from each category."""


def split(sentence: Tokens, where: str) -> list[str]:
    """The tokens of a sentence. One with too many is refused; `where` is its place."""
    tokens = sentence.split() if isinstance(sentence, str) else list(sentence)
    if len(tokens) > MAX_WORDS:
        raise InputError(f"{where} has {len(tokens):,} words; the limit is {MAX_WORDS}. Split it.")
    return tokens


class GrammarModel(Model):
    """Reads sentences under one grammar, and gives their surprisal and entropy, exactly.

    `read` takes text as people write it, and the other methods take the grammar's own tokens.
    Each sentence is read on its own, whatever its context.

    A new kind of grammar writes `_prefixes` and `_following`, which take words as their places in
    `grammar.words`.
    """

    measures = MEASURES
    notes = NOTES
    outcomes = ("surprisal", "entropy_reduction")

    def __init__(self, grammar: WeightedGrammar, name: str = "grammar") -> None:
        self.grammar = grammar
        self.name = name
        self.unit = defaults("parse")["unit"]
        self._index = {word: number for number, word in enumerate(grammar.words)}

    @abstractmethod
    def _prefixes(self, words: list[int], end: bool) -> list[Prefix]:
        """What `chart.advance` gives for these words."""

    @abstractmethod
    def _following(self, words: list[int]) -> Floats:
        """After a possible prefix, the probability of each word, and lastly of the end."""

    def _plan(self, lengths: list[int]) -> None:
        """Prepare for sentences of these lengths."""

    def _read_as(self, token: str) -> str | None:
        """The grammar's word for a token, if it has one."""
        return next((word for word in (token, composed(token)) if word in self._index), None)

    def _known(self, read_as: Iterable[str | None]) -> list[int]:
        """The words up to the first that is unknown."""
        return [self._index[word or ""] for word in takewhile(bool, read_as)]

    def _scored(self, sentences: list[list[str]], end: bool) -> list[Scored]:
        """In sorted order, each sentence finds its start in the chart of the one before."""
        read_as = [tuple(map(self._read_as, tokens)) for tokens in sentences]
        distinct = {words: self._known(words) for words in read_as}
        self._plan([len(known) for known in distinct.values()])
        values = {}
        for words in sorted(distinct, key=distinct.__getitem__):
            known = distinct[words]
            prefixes = self._prefixes(known, end and len(known) == len(words))
            values[words] = [p.surprisal for p in prefixes], [p.entropy for p in prefixes]
        pairs = zip(sentences, read_as, strict=True)
        return [Scored(tokens, words, *values[words]) for tokens, words in pairs]

    def _scorer(self, entropy: str) -> Callable[[list[list[str]], bool], list[Scored]]:
        if entropy != "exact":
            raise InputError(f"entropy={entropy}: it should be 'exact' or 'overlay' (for a PCFG).")
        return self._scored

    def _possible(self, prefix: Tokens) -> list[int]:
        """The words of a prefix. One that no sentence starts with is refused."""
        tokens = split(prefix, "the prefix")
        [scored] = self._scored([tokens], end=False)
        if (stuck := len(scored.entropies) - 1) == len(tokens):
            return self._known(scored.read_as)
        fault = f"'{tokens[stuck]}', word {stuck + 1} of the prefix,"
        if scored.read_as[stuck]:
            raise InputError(f"{fault} cannot come there.")
        raise InputError(f"{fault} is not in the grammar.{nearest(tokens[stuck], self._index)}")

    def score(
        self,
        sentences: Iterable[Tokens],
        *,
        entropy: str = "exact",
        unit: Unit | None = None,
        end: bool = False,
    ) -> pd.DataFrame:
        """The words.csv of `parse`: a row for each of the grammar's own tokens.

        Args:
            sentences: One or several, each as tokens between spaces or as a list of tokens.
            entropy: `exact`, or for a PCFG `overlay`.
            unit: `bits`, the default, or `nats`.
            end: Add a row `</s>` for each sentence's stopping.
        """
        unit = unit or self.unit
        scale, scorer = per_nat(unit), self._scorer(entropy)
        given = [sentences] if isinstance(sentences, str) else sentences
        tokens = [split(sentence, f"sentence {n}") for n, sentence in enumerate(given, 1)]
        return token_table(scorer(tokens, end), scale, end).assign(unit=unit, entropy_kind=entropy)

    def measure(self, texts: list[Text]) -> pd.DataFrame:
        """A row for each token that the written words of `texts` are split into, in nats."""
        sentences, lengths = [], list[int]()
        for words, where in (sentence for text in texts for sentence in text):
            parts = [[word] for word in words]
            lengths += map(len, parts)
            sentences.append(split([token for part in parts for token in part], where))
        table = token_table(self._scored(sentences, end=False), 1.0, end=False)
        return table.set_axis(np.arange(len(lengths)).repeat(lengths))

    def next_words(self, prefix: Tokens = "", top: int | None = 10) -> pd.DataFrame:
        """The `top` likeliest words after a prefix, or with None all: `word` and `probability`.

        The end of the sentence, `</s>`, is among them.
        """
        p, options = self._following(self._possible(prefix)), [*self.grammar.words, END]
        best = [n for n in np.argsort(-p.round(TIE), kind="stable") if p[n] > 0][:top]
        return pd.DataFrame({"word": [options[n] for n in best], "probability": p[best]})

    def caveats(self, words: pd.DataFrame) -> list[str]:
        """How many words had stand-ins, and how many sentences were not scored to the end."""
        return [*stand_ins(words), *unfinished(words)]

    @property
    def facts(self) -> dict[str, Any]:
        """The grammar's name and size."""
        grammar = self.grammar
        return {
            "grammar": self.name,
            "rules": len(grammar.rules),
            "categories": len(grammar.entropies()),
            "vocabulary": len(grammar.words),
        }
