"""Rules, and the symbols they are made of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from simcomp.grammars.branching import Branching
from simcomp.grammars.mcfg.productions import Production, context_free


class Word(NamedTuple):
    """A terminal. Categories are plain strings, so one may be spelt like a word."""

    text: str

    def __str__(self) -> str:
        if "'" in self.text and '"' in self.text:
            return f"“{self.text}”"
        return f'"{self.text}"' if "'" in self.text else f"'{self.text}'"


Symbol = str | Word
Body = tuple[Symbol, ...]


class Rule(NamedTuple):
    """A context-free rule: the category `head` becomes the symbols of `body`."""

    head: str
    body: Body
    weight: float

    def __str__(self) -> str:
        return " ".join([self.head, "->", *map(str, self.body), f"[{self.weight!r}]"])


def by_head(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """The rules of each category, in their order."""
    groups = defaultdict(list)
    for rule in rules:
        groups[rule.head].append(rule)
    return dict(groups)


def branching_of(rules: Sequence[Rule]) -> Branching:
    """Which categories these rules lead to."""
    heads, bodies = [rule.head for rule in rules], [rule.body for rule in rules]
    return Branching(heads, bodies, [rule.weight for rule in rules])


def as_productions(rules: Iterable[Rule]) -> list[Production]:
    """The same rules as those of an MCFG."""
    productions = []
    for head, body, weight in rules:
        symbols = [(s.text, True) if isinstance(s, Word) else (s, False) for s in body]
        productions.append(context_free(head, symbols, weight))
    return productions
