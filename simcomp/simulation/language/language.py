"""A language: sentences with weights, each describing one situation."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simcomp.core.arrays import Floats, Ints
from simcomp.errors import InputError
from simcomp.simulation.language.tree import PrefixTree, Words
from simcomp.simulation.logic.compiler import Function, Logic
from simcomp.simulation.logic.formula import Formula, disjunction

MAX_SENTENCES = 500_000  # some 40 times Frank's language
MAX_WORDS = 100  # in a sentence


class Reading(NamedTuple):
    """One way to understand a sentence: its words, what they then mean, and a weight."""

    words: Words
    meaning: Formula
    weight: float = 1.0


@dataclass(frozen=True)
class Language:
    """All sentences, their weights and situations, and the tree of their prefixes.

    `situation` numbers each sentence's entry in `situations`. `ambiguous` has the readings of
    each sentence with several that differ. Without formulas, the last three fields are empty.
    """

    sentences: list[Words]  # sorted
    weights: Floats
    situation: Ints  # of each sentence
    tree: PrefixTree
    meanings: list[Formula] = field(default_factory=list)  # of each sentence
    situations: list[Function] = field(default_factory=list)
    ambiguous: dict[Words, list[Formula]] = field(default_factory=dict)

    @classmethod
    def of(cls, readings: Iterable[Reading], logic: Logic) -> "Language":
        """A sentence means the disjunction of its readings, and weighs their sum.

        Sentences whose meanings are logically equivalent describe one situation.
        """
        senses: dict[Words, dict[Function, Formula]] = {}
        weights: dict[Words, float] = {}
        for words, meaning, weight in readings:
            senses.setdefault(words, {}).setdefault(logic.compile(meaning), meaning)
            weights[words] = weights.get(words, 0.0) + weight
        sentences = sorted(senses)
        meanings = [disjunction(senses[words].values()) for words in sentences]
        numbers: dict[Function, int] = {}
        situation = [numbers.setdefault(logic.compile(m), len(numbers)) for m in meanings]
        ambiguous = {w: list(senses[w].values()) for w in sentences if len(senses[w]) > 1}
        tree, weighed = PrefixTree.of(sentences), np.array([weights[w] for w in sentences])
        return cls(sentences, weighed, np.array(situation), tree, meanings, [*numbers], ambiguous)

    def biased(self, length_bias: float) -> "Language":
        """A copy with each weight times `length_bias` to the power of the sentence's length."""
        with np.errstate(over="ignore"):
            weights = self.weights * length_bias ** np.diff(self.tree.starts)
        if not (weights.min() > 0 and np.isfinite(weights.sum())):
            raise InputError("Sentence weights overflow or vanish. Use less extreme weights.")
        return replace(self, weights=weights)

    @cached_property
    def texts(self) -> list[str]:
        """Each sentence as one string, with spaces between its words."""
        return [" ".join(words) for words in self.sentences]

    @cached_property
    def situations_by_prefix(self) -> tuple[list[tuple[int, ...]], Ints]:
        """The distinct sets of situations that prefixes leave open, and each prefix's set.

        The empty prefix has set 0, which is empty: it says nothing.
        """
        # Each distinct pair of a prefix and a situation, coded as one number and sorted by prefix.
        count = self.situation.max() + 1
        pairs = np.unique(self.tree.paths * count + self.situation[self.tree.owners])
        ends = np.searchsorted(pairs, np.arange(len(self.tree) + 1) * count).tolist()
        members = (pairs % count).tolist()
        sets: dict[tuple[int, ...], int] = {}
        own = [sets.setdefault(tuple(members[a:b]), len(sets)) for a, b in pairwise(ends)]
        return list(sets), np.array(own)
