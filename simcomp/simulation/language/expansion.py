"""Every sentence and discourse of a language's rules, with its meaning and weight."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from math import prod
from typing import NamedTuple

from simcomp.errors import InputError
from simcomp.simulation.language.language import MAX_DISCOURSE, MAX_SENTENCES, MAX_WORDS, Reading
from simcomp.simulation.language.rules import START, Part, PhraseRule, PhraseRules
from simcomp.simulation.language.tree import Words
from simcomp.simulation.logic.formula import FALSE, MAX_DEPTH, TRUE, Formula, disjunction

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
    """The meaning of an optional part that is left out."""
    return TRUE


def _compose(rule: PhraseRule, parts: dict[str, Phrase]) -> Meaning:
    """The meaning of a rule whose parts are filled by these phrases."""
    bound = {label: parts[label].meaning if label in parts else _absent for label in rule.labels}
    if not rule.parameters:
        return partial(rule.meaning, bound)
    return lambda *names: rule.meaning(bound | dict(zip(rule.parameters, names, strict=True)))


def _passes_guards(rule: PhraseRule, parts: dict[str, Phrase]) -> bool:
    """A guard on an absent part passes."""
    for a, b, equal in rule.guards:
        if a in parts and b in parts and (parts[a].words == parts[b].words) != equal:
            return False
    return True


def _combine(rule: PhraseRule, parts: dict[str, Phrase]) -> Phrase:
    words: Words = ()
    for item in rule.items:
        words += parts[item.label].words if isinstance(item, Part) else (item,)
    return Phrase(words, _compose(rule, parts), _weight(rule, parts))


def _weight(rule: PhraseRule, parts: dict[str, Phrase]) -> float:
    return rule.weight * prod([part.weight for part in parts.values()])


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
            for parts in self.choices(rule, (*within, category)):
                phrase = _combine(rule, parts)
                if len(phrase.words) > MAX_WORDS:
                    raise self.error(f"a sentence has over {MAX_WORDS} words. Lower the depth.")
                yield phrase

    def choices(self, rule: PhraseRule, enclosing: Within) -> Iterator[dict[str, Phrase]]:
        """Each way to fill the parts of a rule that passes its guards."""
        places = self._places(rule, enclosing)
        if not all(self._sizes[place] for place in places):
            return
        labels = [item.label for item in rule.items if isinstance(item, Part)]
        for chosen in product(*map(self._fillers, places)):
            parts = dict(zip(labels, chosen, strict=True))
            if _passes_guards(rule, parts):
                yield parts

    def _fillers(self, place: Place) -> list[Phrase]:
        """The phrases for a place. Many sentences share each, so it remembers its meanings."""
        if place not in self._built:
            self._built[place] = [
                Phrase(words, cache(meaning), weight)
                for words, meaning, weight in self.phrases(*place)
            ]
        return self._built[place]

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


def _sentences(expansion: _Expansion) -> Iterator[Reading]:
    """The readings of the sentences that stand alone."""
    found = False
    for words, meaning, weight in expansion.phrases(START, ()):
        if not words:
            raise expansion.error(f"{START} can be empty. Make one of its parts obligatory.")
        found = True
        yield Reading((words,), (meaning(),), weight)
    if not found:
        raise expansion.error(f"no sentences. Give {START} a rule that ends in words.")


def _told(discourse: PhraseRule, parts: dict[str, Phrase]) -> Formula:
    """What these sentences of a discourse mean. The others are absent, and so are true."""
    meaning = _compose(discourse, parts)()
    if meaning.operator == "or":  # a referent that is still to come repeats each alternative
        return disjunction(dict.fromkeys(meaning.operands))
    return meaning


def _discourses(expansion: _Expansion, rule: PhraseRule) -> Iterator[Reading]:
    """The readings of one `discourse` statement."""
    found = False
    for parts in expansion.choices(rule, ()):
        if _told(rule, parts) is FALSE:  # no referents fit all the sentences: "bob … she"
            continue
        for label, part in parts.items():
            if not part.words:
                raise expansion.error(f"{label} can be empty. Make one of its parts obligatory.")
        said, filled = tuple(part.words for part in parts.values()), list(parts.items())
        if sum(map(len, said)) > MAX_DISCOURSE:
            raise expansion.error(f"a discourse has over {MAX_DISCOURSE:,} words. Shorten it.")
        meanings = (_told(rule, dict(filled[: n + 1])) for n in range(len(filled)))
        found = True
        yield Reading(said, tuple(meanings), _weight(rule, parts))
    if not found:
        raise expansion.error(
            f"the discourse '{' then '.join(rule.labels)}' has no sentences that agree. "
            "Check its guards, and the tests on names in its rules."
        )


def readings(rules: PhraseRules) -> Iterator[Reading]:
    """A reading for each derivation of a sentence or discourse.

    It weighs the product of its rules' weights.
    """
    expansion = _Expansion(rules)
    total = expansion.size(START, ()) if START in rules.rules else 0
    for rule in rules.discourses:
        total += len(rule.items) * prod(expansion.size(c, ()) for c in _categories(rule))
    if total > MAX_SENTENCES:
        raise expansion.error(
            f"over {MAX_SENTENCES:,} sentences. Lower the depth, or drop some options."
        )
    if START in rules.rules:
        yield from _sentences(expansion)
    for rule in rules.discourses:
        yield from _discourses(expansion, rule)
