"""A probabilistic context-free grammar that is known to be sound."""

import math
from collections.abc import Iterable

from simcomp.core.memory import without_collection
from simcomp.errors import InputError, nearest
from simcomp.grammars.grenander import grenander
from simcomp.grammars.messages import listing
from simcomp.grammars.weighted import MAX_WEIGHT, WeightedGrammar, off_scale
from simcomp.pcfg.rules import Rule, branching_of, by_head

# Each is over twice what a million tokens of trees give, with parents on the tags too.
MAX_RULES = 500_000
MAX_CATEGORIES = 20_000


def _refuse_malformed(rules: list[Rule], groups: dict[str, list[Rule]]) -> None:
    if not rules:
        raise InputError("no rules. Write one on each line, such as S -> NP VP [1.0].")
    if len(rules) > MAX_RULES or len(groups) > MAX_CATEGORIES:
        raise InputError(
            f"the limit is {MAX_RULES:,} rules and {MAX_CATEGORIES:,} categories. Prune some."
        )
    for own in groups.values():
        bodies = set()
        for rule in own:
            if not 0 <= rule.weight < MAX_WEIGHT:
                raise InputError(f"{rule} needs a weight that is finite and not negative.")
            if rule.body in bodies:
                raise InputError(f"{rule} is given twice. Keep one, with the sum of the weights.")
            bodies.add(rule.body)


def _normalised(rules: list[Rule], totals: dict[str, float]) -> list[Rule]:
    """The rules that have any weight, divided by the total of their category."""
    kept = []
    for rule in rules:
        head, body, weight = rule
        if weight == 0:
            continue
        p = weight / totals[head]
        if p == 0:
            raise InputError(f"{rule} is too unlikely for floating point. Give it more.")
        kept.append(rule if p == weight else Rule(head, body, p))
    return kept


def _refuse_undefined(rules: list[Rule], start: str, undefined: list[str]) -> None:
    defined = {rule.head for rule in rules if rule.weight}
    if start not in defined:
        raise InputError(f"the start symbol {start} has no rules.{nearest(start, defined)}")
    if undefined:
        user = next(rule for rule in rules if rule.weight and undefined[0] in rule.body)
        raise InputError(
            f"no rules with any weight define {listing(undefined)}, as in {user}. "
            f"Add rules, or put a word in quotes.{nearest(undefined[0], defined)}"
        )


class Grammar(WeightedGrammar):
    """A PCFG. Rules whose derivations need not end, or lack an entropy, are refused.

    Args:
        rules: With weights of any scale, which are normalised for each category.
        start: The start symbol; by default, the head of the first rule.
    """

    rules: list[Rule]
    suffix = ".pcfg"

    @without_collection()
    def __init__(self, rules: Iterable[Rule], start: str | None = None) -> None:
        given = list(rules)
        groups = by_head(given)
        _refuse_malformed(given, groups)
        self.start = start or given[0].head
        totals = {head: math.fsum([rule.weight for rule in own]) for head, own in groups.items()}
        self.rescaled = off_scale({head: total for head, total in totals.items() if total})
        self.rules = _normalised(given, totals)
        self._branching = branching_of(self.rules)
        _refuse_undefined(given, self.start, self._branching.undefined)
        self.words = sorted(word.text for word in self._branching.others)
        self._entropies = grenander(self._branching)

    def __str__(self) -> str:
        """The grammar in NLTK's notation, which `parse_grammar` reads back."""
        return "\n".join([f"%start {self.start}", *map(str, self.rules), ""])
