"""Every sentence of a language's rules, with its meaning and weight."""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from simcomp.errors import InputError
from simcomp.simulation.language.language import MAX_SENTENCES, MAX_WORDS, Reading
from simcomp.simulation.language.rules import START, Part, PhraseRule, PhraseRules
from simcomp.simulation.language.tree import Words
from simcomp.simulation.logic.formula import MAX_DEPTH, TRUE, Formula

Meaning = Callable[..., Formula]  # of the category's parameters
Within = tuple[str, ...]  # the enclosing categories that can recur here, sorted
Place = tuple[str, Within]  # a category, where it stands
MAX_PLACES = 50_000  # counting more would take long
MAX_NESTING = MAX_DEPTH // 2  # of phrases, whose meanings nest deeper than they do


class Phrase(NamedTuple):
    """The words of one derivation of a category, with their meaning and weight."""

    words: Words
    meaning: Meaning
    weight: float


def _categories(rule: PhraseRule) -> list[str]:
    return [item.category for item in rule.items if isinstance(item, Part)]


def _absent(*_: str) -> Formula:
    return TRUE


def _compose(rule: PhraseRule, parts: dict[str, Phrase]) -> Meaning:
    bound = {label: parts[label].meaning if label in parts else _absent for label in rule.labels}
    known: dict[tuple[str, ...], Formula] = {}

    def meaning(*arguments: str) -> Formula:
        if arguments not in known:
            values = dict(zip(rule.parameters, arguments, strict=True))
            known[arguments] = rule.meaning(bound | values)
        return known[arguments]

    return meaning


def _passes_guards(rule: PhraseRule, parts: dict[str, Phrase]) -> bool:
    """A guard on an absent part passes."""
    return all(
        (parts[a].words == parts[b].words) == equal
        for a, b, equal in rule.guards
        if a in parts and b in parts
    )


def _combine(rule: PhraseRule, options: list[list[Phrase]]) -> Iterator[Phrase]:
    labels = [item.label for item in rule.items if isinstance(item, Part)]
    for chosen in product(*options):
        parts = dict(zip(labels, chosen, strict=True))
        if _passes_guards(rule, parts):
            words: Words = ()
            for item in rule.items:
                words += parts[item.label].words if isinstance(item, Part) else (item,)
            yield Phrase(words, _compose(rule, parts), rule.weight * prod(p.weight for p in chosen))


class _Expansion:
    """Counts the phrases of each category in each place, and then builds them."""

    def __init__(self, language: PhraseRules) -> None:
        self.rules, self.depth, self.name = language.rules, language.depth, language.name
        self._sizes: dict[Place, int] = {}
        self._below: dict[str, set[str]] = {}
        self._built: dict[Place, list[Phrase]] = {}

    def error(self, reason: str) -> InputError:
        """An error to raise, after the language's name."""
        return InputError(f"{self.name}: {reason}")

    def size(self, category: str, within: Within, nesting: int = 1) -> int:
        """The number of derivations, guards aside. It is known before any is built."""
        if category in within and self.depth is None:
            raise self.error(f"'{category}' occurs within itself. Say how often it may: depth 2")
        if nesting > MAX_NESTING or len(self._sizes) > MAX_PLACES:
            raise self.error(f"phrases nest over {MAX_NESTING} deep, or in too many ways.")
        if (category, within) not in self._sizes:
            total = 0
            if within.count(category) <= (self.depth or 0):
                for rule in self.rules[category]:
                    places = self._places(rule, (*within, category))
                    total += prod(self.size(*place, nesting + 1) for place in places)
            self._sizes[category, within] = min(total, MAX_SENTENCES + 1)
        return self._sizes[category, within]

    def phrases(self, category: str, within: Within) -> Iterator[Phrase]:
        """One for each derivation of a category whose `size` has been taken."""
        for rule in self.rules[category]:
            places = self._places(rule, (*within, category))
            if not all(self._sizes[place] for place in places):
                continue
            for place in places:
                if place not in self._built:
                    self._built[place] = list(self.phrases(*place))
            for phrase in _combine(rule, [self._built[place] for place in places]):
                if len(phrase.words) > MAX_WORDS:
                    raise self.error(f"a sentence has over {MAX_WORDS} words. Lower the depth.")
                yield phrase

    def _places(self, rule: PhraseRule, enclosing: Within) -> list[Place]:
        """The place of each of a rule's parts."""
        places = []
        for category in _categories(rule):
            can_recur = [outer for outer in enclosing if outer in self._reachable(category)]
            places.append((category, tuple(sorted(can_recur))))
        return places

    def _reachable(self, category: str) -> set[str]:
        """A category, and all that can occur within it."""
        if category not in self._below:
            found, waiting = {category}, [category]
            while waiting:
                inner = {c for rule in self.rules[waiting.pop()] for c in _categories(rule)}
                waiting += inner - found
                found |= inner
            self._below[category] = found
        return self._below[category]


def readings(rules: PhraseRules) -> Iterator[Reading]:
    """A reading for each derivation of a sentence. It weighs the product of its rules' weights."""
    expansion = _Expansion(rules)
    if expansion.size(START, ()) > MAX_SENTENCES:
        raise expansion.error(
            f"over {MAX_SENTENCES:,} sentences. Lower the depth, or drop some options."
        )
    found = False
    for words, meaning, weight in expansion.phrases(START, ()):
        if not words:
            raise expansion.error(f"{START} can be empty. Make one of its parts obligatory.")
        found = True
        yield Reading(words, meaning(), weight)
    if not found:
        raise expansion.error(f"no sentences. Give {START} a rule that ends in words.")
