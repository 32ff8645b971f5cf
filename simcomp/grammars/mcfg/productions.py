"""The rules of a multiple context-free grammar (MCFG).

A category derives a fixed number of strings, its components, which need not end up side by side.
A production says how the components of its head are put together from those of its children.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from simcomp.grammars.branching import Branching

# A word is written in the first pair that it does not hold.
QUOTES = [('"', '"'), ("'", "'"), ("“", "”"), ("‘", "’")]

Piece = tuple[int, int] | str  # a child and one of its components, counted from 0; or a word
Component = tuple[Piece, ...]


class Production(NamedTuple):
    """`head` becomes `children`; each of its `components` is a row of pieces.

    `lines` are the lines of a file that it comes from, for messages.
    """

    head: str
    children: tuple[str, ...]
    components: tuple[Component, ...]
    weight: float = 1.0
    lines: tuple[int, ...] = ()

    @property
    def words(self) -> list[str]:
        """The words that the production itself adds."""
        return [piece for row in self.components for piece in row if isinstance(piece, str)]

    @property
    def unweighted(self) -> tuple[str, tuple[str, ...], tuple[Component, ...]]:
        """What makes two productions the same rule."""
        return self.head, self.children, self.components

    def __str__(self) -> str:
        """In CCPC's notation, without the weight."""
        if not self.children and len(self.components) == 1:
            return f"{self.head} --> {' '.join(map(_written, self.words or ['']))}"
        recipe = "".join(f"[{';'.join(map(_written, row))}]" for row in self.components)
        return " ".join([self.head, "-->", *self.children, recipe])


class Productions(NamedTuple):
    """Productions that are not yet a grammar, with their start symbol and their file's name.

    `remarks` are what the user should know about the file, a sentence for each matter.
    """

    rules: list[Production]
    start: str
    source: str = "grammar"
    remarks: tuple[str, ...] = ()


def _written(piece: Piece) -> str:
    if isinstance(piece, str):
        opening, closing = next((pair for pair in QUOTES if pair[1] not in piece), QUOTES[-1])
        return f"{opening}{piece}{closing}"
    return f"{piece[0]},{piece[1]}"


def context_free(head: str, body: Iterable[tuple[str, bool]], weight: float = 1.0) -> Production:
    """The production of a context-free rule. `body` has each symbol, and whether it is a word."""
    children, pieces = list[str](), list[Piece]()
    for symbol, is_word in body:
        if is_word:
            pieces.append(symbol)
        else:
            pieces.append((len(children), 0))
            children.append(symbol)
    return Production(head, tuple(children), (tuple(pieces),), weight)


def in_spoken_order(rule: Production) -> Production:
    """The same production, with its children in the order in which they first give a piece."""
    pieces = [piece for row in rule.components for piece in row if not isinstance(piece, str)]
    order = list(dict.fromkeys(child for child, _ in pieces))
    if order == sorted(order):
        return rule
    components = tuple(
        tuple(p if isinstance(p, str) else (order.index(p[0]), p[1]) for p in row)
        for row in rule.components
    )
    return rule._replace(children=tuple(rule.children[n] for n in order), components=components)


def grouped(rules: Sequence[Production]) -> dict[str, list[int]]:
    """The numbers of each category's productions."""
    groups = defaultdict(list)
    for number, rule in enumerate(rules):
        groups[rule.head].append(number)
    return dict(groups)


def totals(rules: Sequence[Production]) -> dict[str, float]:
    """The sum of each category's weights."""
    groups = grouped(rules).items()
    return {head: math.fsum(rules[number].weight for number in own) for head, own in groups}


def with_probabilities(rules: Sequence[Production]) -> list[Production]:
    """The productions with each category's weights scaled to sum to 1."""
    total = totals(rules)
    return [rule._replace(weight=rule.weight / total[rule.head]) for rule in rules]


def branching_of(rules: Sequence[Production]) -> Branching:
    """Which categories these productions lead to."""
    heads, bodies = [rule.head for rule in rules], [rule.children for rule in rules]
    return Branching(heads, bodies, [rule.weight for rule in rules])


def useful(rules: Sequence[Production], start: str) -> list[Production]:
    """The productions that take part in some complete derivation from `start`."""
    ending = branching_of(rules).grounded()
    rules = [rule for rule in rules if ending.issuperset(rule.children)]
    reached = branching_of(rules).reachable(start)
    return [rule for rule in rules if rule.head in reached]


def with_equal_weights(given: Productions) -> Productions:
    """The useful productions, with the same probability for all those of a category."""
    rules = [rule._replace(weight=1) for rule in useful(given.rules, given.start) or given.rules]
    return given._replace(rules=with_probabilities(rules))
