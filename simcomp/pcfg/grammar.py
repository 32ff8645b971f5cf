"""A probabilistic context-free grammar that is known to be sound."""

import math
from collections import Counter
from collections.abc import Iterable

from simcomp.core.units import Unit, per_nat
from simcomp.errors import InputError, nearest
from simcomp.grammars.grenander import grenander
from simcomp.grammars.messages import listing
from simcomp.pcfg.rules import Rule, Word, by_head

MAX_RULES = 500_000
MAX_CATEGORIES = 20_000


def _refuse_malformed(rules: list[Rule]) -> None:
    if not rules:
        raise InputError("no rules. Write one on each line, such as S -> NP VP [1.0].")
    if len(rules) > MAX_RULES or len({rule.head for rule in rules}) > MAX_CATEGORIES:
        raise InputError(
            f"the limit is {MAX_RULES:,} rules and {MAX_CATEGORIES:,} categories. Prune some."
        )
    copies = Counter(rule[:2] for rule in rules)
    for rule in rules:
        if not 0 <= rule.weight < 1e300:
            raise InputError(f"{rule} needs a weight that is finite and not negative.")
        if copies[rule[:2]] > 1:
            raise InputError(f"{rule} is given twice. Keep one, with the sum of the weights.")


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


class Grammar:
    """Rules with weights of any scale, which are normalised for each category.

    The start symbol is by default the head of the first rule. `rescaled` has the former total
    of each category whose weights did not sum to 1.
    """

    def __init__(self, rules: Iterable[Rule], start: str | None = None) -> None:
        given = list(rules)
        _refuse_malformed(given)
        self.start = start or given[0].head
        given = [rule for rule in given if rule.weight > 0]
        _refuse_undefined(given, self.start)
        totals = {head: math.fsum(r.weight for r in own) for head, own in by_head(given).items()}
        self.rescaled = {head: total for head, total in totals.items() if abs(total - 1) > 1e-9}
        self.rules = [Rule(head, body, weight / totals[head]) for head, body, weight in given]
        self.words = sorted({s.text for rule in given for s in rule.body if isinstance(s, Word)})
        self._entropies = grenander(self.rules)

    def entropies(self, unit: Unit = "bits") -> dict[str, float]:
        """Grenander's entropy of a derivation from each category."""
        scale = per_nat(unit)
        return {name: nats * scale + 0.0 for name, nats in self._entropies.items()}

    def __str__(self) -> str:
        """In NLTK's notation."""
        return "\n".join([f"%start {self.start}", *map(str, self.rules), ""])
