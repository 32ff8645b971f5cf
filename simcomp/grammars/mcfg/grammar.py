"""A weighted MCFG that is known to be sound."""

from collections import Counter

from simcomp.errors import InputError, nearest
from simcomp.grammars.grenander import grenander
from simcomp.grammars.mcfg.productions import (
    Production,
    Productions,
    branching_of,
    totals,
    with_probabilities,
)
from simcomp.grammars.messages import at_lines, listing, place
from simcomp.grammars.weighted import MAX_WEIGHT, WeightedGrammar, off_scale

START = "S"  # the start symbol of CCPC's grammars
MAX_RULES = 200_000  # CCPC's largest lexicon gives a third as many
MAX_COMPONENTS = 30  # a lexicon with three movers at once needs six
MAX_PIECES = 200  # in one rule


def _fault_in_pieces(rule: Production, widths: dict[str, int]) -> str | None:
    """Each component of each child must be used exactly once."""
    used = Counter(p for row in rule.components for p in row if not isinstance(p, str))
    for (child, component), times in used.items():
        if not 0 <= child < len(rule.children):
            return f"names child {child}, which it lacks. Children count from 0."
        name = rule.children[child]
        if not 0 <= component < widths[name]:
            return f"names component {component} of {name}, which has {widths[name]}, from 0."
        if times > 1:
            return f"copies component {component} of {name}. Use each component once."
    for child, name in enumerate(rule.children):
        for component in range(widths[name]):
            if (child, component) not in used:
                return f"drops component {component} of {name}. Use each component once."
    return None


def _fault(rule: Production, first: dict[str, Production], widths: dict[str, int]) -> str | None:
    if not 0 <= rule.weight < MAX_WEIGHT:
        return "needs a weight that is finite and not negative."
    if not 0 < len(rule.components) <= MAX_COMPONENTS:
        return f"needs from 1 to {MAX_COMPONENTS} components."
    if sum(map(len, rule.components)) > MAX_PIECES:
        return f"is past the limit of {MAX_PIECES} pieces. Split it."
    if len(rule.components) != widths[rule.head]:
        return (
            f"gives {rule.head} {len(rule.components)} components, but {first[rule.head]} gives "
            f"it {widths[rule.head]}. Make them agree."
        )
    for child in rule.children:
        if child not in widths:
            hint = nearest(child, widths)
            return (
                f"uses {child[:100]}, which has no rules. Add some, or put a word in quotes.{hint}"
            )
    return _fault_in_pieces(rule, widths)


def refuse_malformed(given: Productions) -> None:
    """Raise an `InputError`, with its line, for the first rule that no MCFG can have."""
    rules, start, source, _ = given
    if len(rules) > MAX_RULES:
        raise InputError(f"{source}: the limit is {MAX_RULES:,} rules. Prune some.")
    first = {rule.head: rule for rule in reversed(rules)}
    widths = {head: len(rule.components) for head, rule in first.items()}
    if start not in first:
        raise InputError(f"{source}: the start symbol {start} has no rules.{nearest(start, first)}")
    if widths[start] != 1:
        where = place(source, first[start].lines)
        raise InputError(f"{where}: the start symbol {start} must have one component. Join them.")
    for rule in rules:
        if fault := _fault(rule, first, widths):
            raise InputError(f"{place(source, rule.lines)}: {str(rule)[:100]} {fault}")


def _refuse_repeats(given: Productions) -> None:
    seen: dict[object, Production] = {}
    for rule in given.rules:
        if rule.unweighted in seen:
            where = place(given.source, seen[rule.unweighted].lines + rule.lines)
            raise InputError(f"{where}: {rule} is given twice. Keep one, with the summed weight.")
        seen[rule.unweighted] = rule


class MCFG(WeightedGrammar):
    """The grammar of productions with weights of any scale, which are normalised.

    Rules that no MCFG can have, and derivations that need not end, are refused with their lines.
    `source` and `remarks` are those of the `Productions`.
    """

    rules: list[Production]
    suffix = ".wmcfg"

    def __init__(self, given: Productions) -> None:
        given = given._replace(rules=[rule for rule in given.rules if rule.weight != 0])
        refuse_malformed(given)
        _refuse_repeats(given)
        rules, self.start, self.source, self.remarks = given
        self.rescaled = off_scale(totals(rules))
        self.rules = with_probabilities(rules)
        if vanished := [rule for rule in self.rules if rule.weight == 0]:
            where = place(self.source, vanished[0].lines)
            raise InputError(
                f"{where}: {vanished[0]} is too unlikely for floating point. Raise it."
            )
        self.words = sorted({word for rule in rules for word in rule.words})
        self._branching = branching_of(self.rules)
        try:
            self._entropies = grenander(self._branching, self.describe)
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def describe(self, names: list[str]) -> str:
        """Categories of a recursion, with the lines of the rules that lead back into it."""
        among = set(names)
        recursive = [r for r in self.rules if r.head in among and among.intersection(r.children)]
        lines = [line for rule in recursive for line in rule.lines]
        return f"{listing(names, 3)} ({at_lines(lines)})" if lines else listing(names)

    def __str__(self) -> str:
        """As a .wmcfg file, which `parse_productions` reads back."""
        lines = [f"{rule.weight!r} {rule}" for rule in self.rules]
        if self.start != START:
            lines.insert(0, f"%start {self.start}")
        return "\n".join([*lines, ""])
