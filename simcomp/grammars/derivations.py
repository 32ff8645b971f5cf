"""Whole derivations under any grammar: the likeliest after a prefix, and random ones."""

import math
import random
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
import pandas as pd

from simcomp.core.memory import without_collection
from simcomp.errors import InputError
from simcomp.grammars.mcfg.earley import begin, continuations, walk
from simcomp.grammars.mcfg.forest import forest_below
from simcomp.grammars.mcfg.graph import Graph
from simcomp.grammars.mcfg.likeliest import Ranking
from simcomp.grammars.mcfg.productions import Production, grouped, in_spoken_order
from simcomp.grammars.trees import Tree, tree_of

MAX_RANKED = 2_500_000  # steps of parsing, whose derivations take over a gigabyte to rank
MAX_STEPS = 100_000  # rules in one sampled derivation


class Derivations:
    """The derivations from `start` under productions with probabilities, over these `words`."""

    def __init__(self, productions: Sequence[Production], start: str, words: list[str]) -> None:
        self._rules = [in_spoken_order(rule) for rule in productions]
        self._start = start
        self._words = words

    @cached_property
    def graph(self) -> Graph:
        """The grammar as the MCFG chart reads it."""
        return Graph(self._rules, self._start, self._words)

    @without_collection()
    def likeliest(self, prefix: list[int], top: int) -> list[tuple[float, Tree]]:
        """The `top` derivations that start with a possible prefix, as pairs of −ln p and tree."""
        positions = [begin(self.graph)]
        walk(self.graph, positions, prefix)
        if positions[-1].size > MAX_RANKED:
            raise InputError(
                f"the prefix needs over {MAX_RANKED:,} steps, the limit for listing derivations. "
                "Shorten it, or make the grammar less ambiguous."
            )
        root = continuations(self.graph, positions[-1])
        forest = forest_below([root])
        costs = -np.log([*(rule.weight for rule in self._rules), 1])  # the last is for helpers
        ranking, found = Ranking(forest, costs[forest.origin]), []
        for rank in range(top):
            if (cost := ranking.cost(forest.nodes[root], rank)) == math.inf:
                break
            used = ranking.productions(forest.nodes[root], rank)
            found.append((cost, tree_of([self._rules[number] for number in used])))
        return found

    @cached_property
    def _odds(self) -> dict[str, tuple[list[Production], list[float]]]:
        odds = {}
        for head, numbers in grouped(self._rules).items():
            rules = [self._rules[number] for number in numbers]
            odds[head] = rules, list(accumulate(rule.weight for rule in rules))
        return odds

    def draw(self, chance: random.Random) -> tuple[float, Tree]:
        """A random derivation, as its −ln p and its tree."""
        used, agenda = list[Production](), [self._start]
        while agenda:
            rules, odds = self._odds[agenda.pop()]
            used += chance.choices(rules, cum_weights=odds)
            agenda += reversed(used[-1].children)
            if len(used) > MAX_STEPS:
                raise InputError(
                    f"a sampled derivation passed the limit of {MAX_STEPS:,} rules. Give the "
                    "recursive rules less weight."
                )
        return -math.fsum(math.log(rule.weight) for rule in used), tree_of(used)


def derivation_table(found: list[tuple[float, Tree]], surprisal: float = 0) -> pd.DataFrame:
    """A row for each derivation. Its probability is given a prefix with this total `surprisal`."""
    rows = [(min(1, math.exp(surprisal - cost)), " ".join(own.words), own) for cost, own in found]
    return pd.DataFrame(rows, columns=["probability", "sentence", "tree"])
