"""A language: sentences or discourses with weights. Each sentence describes one situation."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simcomp.core.arrays import Floats, Ints
from simcomp.core.memory import without_collection
from simcomp.errors import InputError
from simcomp.simulation.language.tree import Discourse, PrefixTree, Words, joined
from simcomp.simulation.logic.compiler import Function, Logic
from simcomp.simulation.logic.formula import Formula, disjunction

MAX_SENTENCES = 500_000  # some 40 times Frank's language
MAX_WORDS = 100  # in a sentence
MAX_DISCOURSE = 1_000  # words in a discourse: ten sentences of the greatest length

Meanings = tuple[Formula, ...]  # all that has been said by the end of each sentence of a discourse


class Reading(NamedTuple):
    """One way to understand a discourse: its sentences, their meanings, and a weight."""

    discourse: Discourse
    meanings: Meanings
    weight: float = 1.0


@dataclass(frozen=True)
class Language:
    """All discourses with their weights, their sentences' situations, and the tree of prefixes.

    A sentence that stands alone is a discourse of one. In a longer one, a sentence's meaning
    includes what came before it, so a sentence counts once for each discourse that has it.

    `situation` numbers each sentence's entry in `situations`. `ambiguous` has the readings of
    each discourse with several that differ. Without formulas, the last three fields are empty.
    """

    discourses: list[Discourse]  # sorted
    weights: Floats  # of each discourse
    situation: Ints  # of each sentence
    tree: PrefixTree
    meanings: list[Formula] = field(default_factory=list)  # of each sentence
    situations: list[Function] = field(default_factory=list)
    ambiguous: dict[Words, list[Formula]] = field(default_factory=dict)

    @classmethod
    @without_collection()
    def of(cls, readings: Iterable[Reading], logic: Logic) -> "Language":
        """A discourse weighs the sum of its readings, and each sentence means their disjunction.

        Sentences whose meanings are logically equivalent describe one situation.
        """
        senses: dict[Discourse, list[Meanings]] = defaultdict(list)
        weights: dict[Discourse, float] = defaultdict(float)
        for said, meant, weight in readings:
            senses[said].append(meant)
            weights[said] += weight
        discourses = sorted(senses)
        meanings: list[Formula] = []
        ambiguous = {}
        for said in discourses:
            distinct = _distinct(senses[said], logic)
            if len(distinct) == 1:
                meanings += distinct[0]
            else:
                by_sentence = zip(*distinct, strict=True)
                meanings += [disjunction(dict.fromkeys(either)) for either in by_sentence]
                ambiguous[joined(said)] = [meant[-1] for meant in distinct]
        numbers: dict[Function, int] = {}
        situation = [numbers.setdefault(logic.compile(m), len(numbers)) for m in meanings]
        tree = PrefixTree.of_discourses(discourses)
        weighed = np.array([weights[said] for said in discourses])
        return cls(discourses, weighed, np.array(situation), tree, meanings, [*numbers], ambiguous)

    def biased(self, length_bias: float) -> "Language":
        """A copy with each weight times `length_bias` to the power of the number of words."""
        with np.errstate(over="ignore"):
            weights = self.weights * length_bias ** np.diff(self.tree.starts)
        if not (weights.min() > 0 and np.isfinite(weights.sum())):
            raise InputError("Sentence weights overflow or vanish. Use less extreme weights.")
        return replace(self, weights=weights)

    @cached_property
    def sentences(self) -> list[Words]:
        """The sentences of each discourse in turn."""
        return [words for discourse in self.discourses for words in discourse]

    @property
    def has_discourses(self) -> bool:
        """Whether any sentence follows another."""
        return len(self.situation) > len(self.discourses)

    @cached_property
    def texts(self) -> list[str]:
        """Each sentence as one string, with spaces between its words."""
        return [" ".join(words) for words in self.sentences]

    @cached_property
    def texts_so_far(self) -> list[str]:
        """Each sentence as one string, after the earlier ones of its discourse."""
        return [self.tree.prefixes[node] for node in self.tree.sentence_ends]

    @cached_property
    @without_collection()
    def situations_by_prefix(self) -> tuple[list[tuple[int, ...]], Ints]:
        """The distinct sets of situations that prefixes leave open, and each prefix's set.

        The empty prefix has set 0, which is empty: it says nothing.
        """
        # Each distinct pair of a prefix and a situation, coded as one number and sorted by prefix.
        count = self.situation.max() + 1
        pairs = np.unique(self.tree.paths * count + self.situation[self.tree.sentence_at])
        ends = np.searchsorted(pairs, np.arange(len(self.tree) + 1) * count).tolist()
        members = (pairs % count).tolist()
        sets: dict[tuple[int, ...], int] = {}
        own = [sets.setdefault(tuple(members[a:b]), len(sets)) for a, b in pairwise(ends)]
        return list(sets), np.array(own)

    @cached_property
    @without_collection()
    def situations_by_end(self) -> dict[int, tuple[int, ...]]:
        """For each prefix at which a sentence ends, the situations of those that end there."""
        ending: dict[int, set[int]] = {}
        for node, z in zip(self.tree.sentence_ends.tolist(), self.situation.tolist(), strict=True):
            ending.setdefault(node, set()).add(z)
        return {node: tuple(sorted(situations)) for node, situations in ending.items()}


def _distinct(senses: list[Meanings], logic: Logic) -> list[Meanings]:
    """Of the readings of one discourse, those that are not equivalent to an earlier one."""
    if len(senses) == 1:
        return senses
    found: dict[tuple[Function, ...], Meanings] = {}
    for meant in senses:
        found.setdefault(tuple(map(logic.compile, meant)), meant)
    return list(found.values())
