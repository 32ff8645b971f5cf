"""Rules, and the symbols they are made of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Word(NamedTuple):
    """A terminal. Categories are plain strings, so one may be spelt like a word."""

    text: str

    def __str__(self) -> str:
        return f'"{self.text}"' if "'" in self.text else f"'{self.text}'"


Symbol = str | Word


class Rule(NamedTuple):
    head: str
    body: tuple[Symbol, ...]
    weight: float

    def __str__(self) -> str:
        return " ".join([self.head, "->", *map(str, self.body), f"[{self.weight!r}]"])


def by_head(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    groups = defaultdict(list)
    for rule in rules:
        groups[rule.head].append(rule)
    return dict(groups)


def grounded(rules: Sequence[Rule]) -> set[str]:
    """The categories that these rules can rewrite until no category is left."""
    missing = [sum(isinstance(symbol, str) for symbol in rule.body) for rule in rules]
    users = defaultdict(list)
    for number, rule in enumerate(rules):
        for symbol in rule.body:
            users[symbol].append(number)
    found = {rule.head for rule, count in zip(rules, missing, strict=True) if not count}
    agenda = list(found)
    while agenda:
        for number in users[agenda.pop()]:
            missing[number] -= 1
            if not missing[number] and (head := rules[number].head) not in found:
                found.add(head)
                agenda.append(head)
    return found


def listing(names: Iterable[str], most: int = 10) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" * (len(names) > most))
