"""Every sentence of a grammar, with its meaning and weight."""

from collections.abc import Callable, Iterator
from functools import cache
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
MAX_CONTEXTS = 50_000


class Phrase(NamedTuple):
    words: Words
    meaning: Meaning
    weight: float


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


def _combine(rule: PhraseRule, options: list[list[Phrase]]) -> Iterator[Phrase]:
    labels = [item.label for item in rule.items if isinstance(item, Part)]
    for chosen in product(*options):
        parts = dict(zip(labels, chosen, strict=True))
        if all(
            (parts[a].words == parts[b].words) == equal
            for a, b, equal in rule.guards
            if a in parts and b in parts
        ):
            words: Words = ()
            for item in rule.items:
                words += parts[item.label].words if isinstance(item, Part) else (item,)
            yield Phrase(words, _compose(rule, parts), rule.weight * prod(p.weight for p in chosen))


def readings(grammar: PhraseRules) -> Iterator[Reading]:
    """One for each derivation. Its weight is the product of the weights of its rules."""

    def refuse(reason: str) -> InputError:
        return InputError(f"{grammar.name}: {reason}")

    def categories(rule: PhraseRule) -> list[str]:
        return [item.category for item in rule.items if isinstance(item, Part)]

    @cache
    def below(category: str) -> set[str]:
        found, queue = {category}, [category]
        for parent in queue:
            queue += (
                new := {c for rule in grammar.rules[parent] for c in categories(rule)} - found
            )
            found |= new
        return found

    def parts(rule: PhraseRule, within: Within) -> list[tuple[str, Within]]:
        return [(c, tuple(sorted(a for a in within if a in below(c)))) for c in categories(rule)]

    sizes: dict[tuple[str, Within], int] = {}

    def size(category: str, within: Within, depth: int = 1) -> int:
        """The number of derivations, guards aside. It is known before any is built."""
        if category in within and grammar.depth is None:
            raise refuse(f"'{category}' occurs within itself. Say how often it may: depth 2")
        if depth > MAX_DEPTH // 2 or len(sizes) > MAX_CONTEXTS:
            raise refuse(f"phrases nest over {MAX_DEPTH // 2} deep, or in too many ways.")
        if (category, within) not in sizes:
            rules = (
                grammar.rules[category] if within.count(category) <= (grammar.depth or 0) else []
            )
            counts = (
                prod(size(*part, depth + 1) for part in parts(rule, (*within, category)))
                for rule in rules
            )
            sizes[category, within] = min(sum(counts), MAX_SENTENCES + 1)
        return sizes[category, within]

    def generate(category: str, within: Within) -> Iterator[Phrase]:
        for rule in grammar.rules[category]:
            inner = parts(rule, (*within, category))
            if all(sizes[part] for part in inner):
                for phrase in _combine(rule, [phrases(*part) for part in inner]):
                    if len(phrase.words) > MAX_WORDS:
                        raise refuse(f"a sentence has over {MAX_WORDS} words. Lower the depth.")
                    yield phrase

    @cache
    def phrases(category: str, within: Within) -> list[Phrase]:
        return list(generate(category, within))

    if size(START, ()) > MAX_SENTENCES:
        raise refuse(f"over {MAX_SENTENCES:,} sentences. Lower the depth, or drop some options.")
    found = False
    for words, meaning, weight in generate(START, ()):
        if not words:
            raise refuse(f"{START} can be empty. Make one of its parts obligatory.")
        found = True
        yield Reading(words, meaning(), weight)
    if not found:
        raise refuse(f"no sentences. Give {START} a rule that ends in words.")
