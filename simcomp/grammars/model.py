"""A grammar as a model: what is done alike for every kind of grammar."""

import random
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats
from simcomp.core.defaults import defaults
from simcomp.core.model import Model, refuse_clashes
from simcomp.core.spelling import composed
from simcomp.core.text import Sentences, Text
from simcomp.core.units import Unit, per_nat
from simcomp.errors import InputError, nearest
from simcomp.grammars.caveats import faults_in, stand_ins, unfinished, unusual
from simcomp.grammars.chart import Prefix
from simcomp.grammars.derivations import Derivations, derivation_table
from simcomp.grammars.mcfg.productions import Production
from simcomp.grammars.measures import MEASURES, NOTES
from simcomp.grammars.sentences import Tokens, split
from simcomp.grammars.table import COLUMNS, END, Scored, token_table
from simcomp.grammars.tokens import Tokeniser
from simcomp.grammars.weighted import WeightedGrammar

MAX_DERIVATIONS = 100_000  # listed or sampled at once: about a gigabyte of trees
SUGGESTED = 5  # words, in place of one that cannot come next
TIE = 14  # decimals within which two probabilities are the same, and keep the vocabulary's order

Scorer = Callable[[list[list[str]], bool], list[Scored]]


def _refuse_many(name: str, count: int) -> None:
    if not 0 <= count <= MAX_DERIVATIONS:
        raise InputError(f"{name}={count}: ask for 0 to {MAX_DERIVATIONS:,} derivations.")


class GrammarModel(Model):
    """Reads sentences under one grammar, and gives their surprisal and entropy, exactly.

    `read` takes text as people write it, and the other methods take the grammar's own tokens.
    Each sentence is read on its own, whatever its context.

    A new kind of grammar writes `_productions`, `_prefixes` and `_following`. The last two take
    words as their places in `grammar.words`.

    Attributes:
        grammar: The weighted grammar. `str(grammar)` is a file that `load_grammar` reads.
        derived: How simcomp made the grammar, such as "em"; None if it stands so in a file.
        remarks: What the user should know about its files, a sentence for each matter.
    """

    measures = MEASURES
    notes = NOTES
    outcomes = ("surprisal", "entropy_reduction")

    def __init__(self, grammar: WeightedGrammar, name: str = "grammar") -> None:
        self.grammar = grammar
        self.name = name
        self.unit = defaults("parse")["unit"]
        self.derived: str | None = None
        self.remarks = unusual(grammar)
        self._index = {word: number for number, word in enumerate(grammar.words)}

    @abstractmethod
    def _prefixes(self, words: list[int], end: bool) -> list[Prefix]:
        """What `chart.advance` gives for these words."""

    @abstractmethod
    def _following(self, words: list[int]) -> Floats:
        """After a possible prefix, the probability of each word, and lastly of the end."""

    @abstractmethod
    def _productions(self) -> list[Production]:
        """The grammar's rules as those of an MCFG."""

    @cached_property
    def _derivations(self) -> Derivations:
        return Derivations(self._productions(), self.grammar.start, self.grammar.words)

    @cached_property
    def _tokeniser(self) -> Tokeniser:
        return Tokeniser(self.grammar.words)

    def _tokenise(self, words: list[str]) -> list[list[str]]:
        """The tokens of each written word of a sentence."""
        return self._tokeniser.split(words)

    def _plan(self, lengths: list[int]) -> None:
        """Prepare for sentences of these lengths."""

    def _read_as(self, token: str) -> str | None:
        """The grammar's word for a token, if it has one."""
        return next((word for word in (token, composed(token)) if word in self._index), None)

    def _known(self, read_as: Iterable[str | None]) -> list[int]:
        """The words up to the first that is unknown."""
        known = []
        for word in read_as:
            if word is None:
                break
            known.append(self._index[word])
        return known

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

    def _scorer(self, entropy: str) -> Scorer:
        """What gives this kind of entropy: `_scored`, or a method like it."""
        if entropy != "exact":
            raise InputError(f"entropy={entropy}: it should be 'exact' or 'overlay' (for a PCFG).")
        return self._scored

    def _why_not(self, tokens: Sequence[str], stuck: int) -> str:
        """What is wrong with the token of that index, or with ending there."""
        token = [*tokens, END][stuck]
        if stuck < len(tokens) and not self._read_as(token):
            return f"'{token}' is not in the grammar.{nearest(token, self._index)}"
        options = ", ".join(self.next_words(tokens[:stuck], SUGGESTED)["word"])
        return f"'{token}' cannot come there. The likeliest words are: {options}"

    def _possible(self, prefix: Tokens) -> list[int]:
        """The words of a prefix. One that no sentence starts with is refused."""
        tokens = split(prefix, "the prefix")
        [scored] = self._scored([tokens], end=False)
        if (stuck := len(scored.entropies) - 1) < len(tokens):
            raise InputError(f"word {stuck + 1} of the prefix: {self._why_not(tokens, stuck)}")
        return self._known(scored.read_as)

    def score(
        self,
        sentences: Iterable[Tokens] | pd.DataFrame | Path | Sentences,
        *,
        entropy: str = "exact",
        unit: Unit | None = None,
        end: bool = False,
    ) -> pd.DataFrame:
        """The words.csv of `parse`: a row for each of the grammar's own tokens.

        Args:
            sentences: One or several, each as tokens between spaces or as a list of tokens. Or a
                DataFrame or a file's `Path`, as for `read`, whose other columns are carried along.
            entropy: `exact`, or for a PCFG `overlay`.
            unit: `bits`, the default, or `nats`.
            end: Add a row `</s>` for each sentence's stopping.
        """
        unit = unit or self.unit
        scale, scorer = per_nat(unit), self._scorer(entropy)
        own = pd.DataFrame()
        if isinstance(sentences, pd.DataFrame | Path | Sentences):
            given = Sentences.of(sentences)
            outputs = [*COLUMNS[1:], "unit", "entropy_kind"]
            refuse_clashes(given, [name for name in outputs if name in given.table])
            tokens = list(map(split, given.table["sentence"], given.places))
            own = given.table.drop(columns="sentence")
        else:
            listed = [sentences] if isinstance(sentences, str) else sentences
            tokens = [split(sentence, f"sentence {n}") for n, sentence in enumerate(listed, 1)]
        words = token_table(scorer(tokens, end), scale, end).assign(unit=unit, entropy_kind=entropy)
        return words.join(own.reindex(words["sentence_number"] - 1).reset_index(drop=True))

    def faults(self, words: pd.DataFrame, most: int = 10) -> pd.DataFrame:
        """Why the first `most` sentences of a table from `score` were not scored to the end.

        Returns:
            `sentence_number`, `position`, and `reason`, which suggests other words.
        """
        faults = faults_in(words).head(most)
        places = zip(faults["sentence"], faults["position"], strict=True)
        reasons = [self._why_not(sentence.split(), position - 1) for sentence, position in places]
        return faults[["sentence_number", "position"]].assign(reason=reasons)

    def measure(self, texts: list[Text]) -> pd.DataFrame:
        """A row for each token that the written words of `texts` are split into, in nats."""
        sentences, lengths = [], list[int]()
        for words, where in (sentence for text in texts for sentence in text):
            parts = self._tokenise(words)
            lengths += map(len, parts)
            sentences.append(split([token for part in parts for token in part], where))
        table = token_table(self._scored(sentences, end=False), 1.0, end=False)
        return table.set_axis(np.arange(len(lengths)).repeat(lengths))

    def next_words(self, prefix: Tokens = "", top: int | None = 10) -> pd.DataFrame:
        """The `top` likeliest words after a prefix, or with None all: `word` and `probability`.

        The end of the sentence, `</s>`, is among them.
        """
        if top is not None and top < 0:
            raise InputError(f"top={top}: ask for 0 or more words, or with None for all.")
        p, options = self._following(self._possible(prefix)), [*self.grammar.words, END]
        best = [n for n in np.argsort(-p.round(TIE), kind="stable") if p[n] > 0][:top]
        return pd.DataFrame({"word": [options[n] for n in best], "probability": p[best]})

    def derivations(self, prefix: Tokens = "", top: int = 10) -> pd.DataFrame:
        """The `top` likeliest complete derivations of the sentences that start with a prefix.

        Returns:
            `rank`, `probability` given the prefix, `sentence`, and `tree`, which holds `Tree`s.
        """
        _refuse_many("top", top)
        words = self._possible(prefix)
        surprisal = sum(own.surprisal for own in self._prefixes(words, end=False))
        table = derivation_table(self._derivations.likeliest(words, top), surprisal)
        table.insert(0, "rank", table.index + 1)
        return table

    def explain(self, words: Tokens, top: int = 10) -> pd.DataFrame:
        """What the last of these words does: the likeliest `derivations` before it, and after.

        Returns:
            `prefix`, the columns of `derivations`, and `removed`: whether the word rules it out.
        """
        tokens = split(words, "the prefix")
        after = self.derivations(tokens, top).assign(prefix=" ".join(tokens), removed=False)
        columns = ["prefix", "rank", "probability", "sentence", "removed", "tree"]
        if not tokens:
            return after[columns]
        before = self.derivations(tokens[:-1], top).assign(prefix=" ".join(tokens[:-1]))
        read = [self._read_as(token) for token in tokens]
        before["removed"] = [tree.words[: len(read)] != read for tree in before["tree"]]
        return pd.concat([before, after], ignore_index=True)[columns]

    def sample(self, count: int = 10, seed: int = defaults("parse")["seed"]) -> pd.DataFrame:
        """`count` derivations drawn at random: `probability`, `sentence` and `tree`."""
        _refuse_many("samples", count)
        chance = random.Random(seed)
        return derivation_table([self._derivations.draw(chance) for _ in range(count)])

    def caveats(self, words: pd.DataFrame) -> list[str]:
        """The `remarks`, the words that had stand-ins, and the sentences not scored to the end."""
        return [*self.remarks, *stand_ins(words), *unfinished(words)]

    @property
    def facts(self) -> dict[str, Any]:
        """The grammar's name, origin and size."""
        grammar = self.grammar
        return {
            "grammar": self.name,
            "derived": self.derived,
            "rules": len(grammar.rules),
            "categories": len(grammar.entropies()),
            "vocabulary": len(grammar.words),
        }
