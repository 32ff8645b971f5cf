"""Rules, and the symbols they are made of."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from simcomp.grammars.mcfg.productions import Production, context_free


class Word(NamedTuple):
    """A terminal. Categories are plain strings, so one may be spelt like a word."""

    text: str

    def __str__(self) -> str:
        if "'" in self.text and '"' in self.text:
            return f"“{self.text}”"
        return f'"{self.text}"' if "'" in self.text else f"'{self.text}'"


Symbol = str | Word


class Rule(NamedTuple):
    """A context-free rule: the category `head` becomes the symbols of `body`."""

    head: str
    body: tuple[Symbol, ...]
    weight: float

    @property
    def children(self) -> list[str]:
        """The categories of the body, without its words."""
        return [symbol for symbol in self.body if isinstance(symbol, str)]

    def __str__(self) -> str:
        return " ".join([self.head, "->", *map(str, self.body), f"[{self.weight!r}]"])


def by_head(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """The rules of each category, in their order."""
    groups = defaultdict(list)
    for rule in rules:
        groups[rule.head].append(rule)
    return dict(groups)


def as_productions(rules: Iterable[Rule]) -> list[Production]:
    """The same rules as those of an MCFG."""
    productions = []
    for head, body, weight in rules:
        symbols = [(s.text, True) if isinstance(s, Word) else (s, False) for s in body]
        productions.append(context_free(head, symbols, weight))
    return productions
