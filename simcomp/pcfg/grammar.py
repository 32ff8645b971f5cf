"""A probabilistic context-free grammar that is known to be sound."""

import math
from collections.abc import Iterable

from simcomp.errors import InputError, nearest
from simcomp.grammars.grenander import grenander
from simcomp.grammars.messages import listing
from simcomp.grammars.weighted import MAX_WEIGHT, WeightedGrammar, off_scale
from simcomp.pcfg.rules import Rule, Word, by_head

# Each is over twice what a million tokens of trees give, with parents on the tags too.
MAX_RULES = 500_000
MAX_CATEGORIES = 20_000


def _refuse_malformed(rules: list[Rule]) -> None:
    if not rules:
        raise InputError("no rules. Write one on each line, such as S -> NP VP [1.0].")
    if len(rules) > MAX_RULES or len({rule.head for rule in rules}) > MAX_CATEGORIES:
        raise InputError(
            f"the limit is {MAX_RULES:,} rules and {MAX_CATEGORIES:,} categories. Prune some."
        )
    seen = set()
    for rule in rules:
        if not 0 <= rule.weight < MAX_WEIGHT:
            raise InputError(f"{rule} needs a weight that is finite and not negative.")
        if (rule.head, rule.body) in seen:
            raise InputError(f"{rule} is given twice. Keep one, with the sum of the weights.")
        seen.add((rule.head, rule.body))


def _refuse_undefined(rules: list[Rule], start: str) -> None:
    defined = {rule.head for rule in rules}
    if start not in defined:
        raise InputError(f"the start symbol {start} has no rules.{nearest(start, defined)}")
    users = {s: rule for rule in rules for s in rule.body if isinstance(s, str)}
    if undefined := [name for name in users if name not in defined]:
        raise InputError(
            f"no rules with any weight define {listing(undefined)}, as in {users[undefined[0]]}. "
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

    def __init__(self, rules: Iterable[Rule], start: str | None = None) -> None:
        given = list(rules)
        _refuse_malformed(given)
        self.start = start or given[0].head
        given = [rule for rule in given if rule.weight > 0]
        _refuse_undefined(given, self.start)
        totals = {head: math.fsum(r.weight for r in own) for head, own in by_head(given).items()}
        self.rescaled = off_scale(totals)
        self.rules = [Rule(head, body, weight / totals[head]) for head, body, weight in given]
        if vanished := [given[n] for n, rule in enumerate(self.rules) if rule.weight == 0]:
            raise InputError(f"{vanished[0]} is too unlikely for floating point. Give it more.")
        self.words = sorted({s.text for rule in given for s in rule.body if isinstance(s, Word)})
        self._entropies = grenander(self.rules)

    def __str__(self) -> str:
        """The grammar in NLTK's notation, which `parse_grammar` reads back."""
        return "\n".join([f"%start {self.start}", *map(str, self.rules), ""])
