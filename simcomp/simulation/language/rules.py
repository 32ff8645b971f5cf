"""A language's file: phrase rules with compositional meanings."""

import math
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from lark import Token

from simcomp.errors import InputError, nearest
from simcomp.simulation.logic.context import Context, Ground
from simcomp.simulation.logic.declarations import declare, refuse_changed_sets
from simcomp.simulation.logic.grounding import translate
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.logic.syntax import Node, Source

START = "S"
MAX_RECURSION = 20  # the greatest `depth`
MAX_OPTIONAL = 12  # brackets in one phrase; each doubles its rules

Guard = tuple[str, str, bool]  # two labels, and whether their words must be equal


class Part(NamedTuple):
    """A category within a phrase, and the label by which the phrase's meaning names it."""

    label: str  # Person2
    category: str  # Person


class _Variant(NamedTuple):
    items: tuple[str | Part, ...]
    guards: tuple[Guard, ...]
    weight: float


@dataclass(frozen=True)
class PhraseRule:
    """One way to say a category, with every optional part either in or out."""

    items: tuple[str | Part, ...]
    guards: tuple[Guard, ...]
    weight: float
    parameters: list[str]
    labels: list[str]  # all that the meaning may use
    meaning: Ground


@dataclass(frozen=True)
class PhraseRules:
    """A language's rules by category, and the `name` of their text for messages.

    Each of the `discourses` is a rule whose parts are sentences.
    """

    rules: dict[str, list[PhraseRule]]
    discourses: list[PhraseRule]
    depth: int | None  # how often a category may occur within itself
    name: str


def read_rules(source: Source, scope: Scope) -> PhraseRules:
    """The rules of a language's text, whose meanings may use the names of its world's `scope`."""
    statements = source.parse("language").children
    refuse_changed_sets(statements, scope, source)
    scope = scope.copy()
    for statement in statements:
        if statement.data in ("set", "define"):
            declare(statement, scope, source)
    depth = _depth([statement for statement in statements if statement.data == "depth"], source)
    written = [statement for statement in statements if statement.data == "rule"]
    told = [statement for statement in statements if statement.data == "discourse"]
    arity = _arities(written, source)
    if arity.get(START) != 0 and (START in arity or not told):
        raise InputError(f"{source.name}: needs a rule for sentences: {START} -> words => meaning")
    rules: dict[str, list[PhraseRule]] = {category: [] for category in arity}
    for statement in written:
        rules[statement.children[0]] += _rules(statement, arity, scope, source)
    discourses = [_discourse(statement, arity, scope, source) for statement in told]
    return PhraseRules(rules, discourses, depth, source.name)


def _depth(statements: list[Node], source: Source) -> int | None:
    if not statements:
        return None
    if len(statements) > 1:
        raise source.error(statements[1], "a language has one depth, for all its rules. Keep one.")
    depth = int(statements[0].children[0])
    if depth > MAX_RECURSION:
        raise source.error(statements[0], f"the depth can be at most {MAX_RECURSION}.")
    return depth


def _arities(statements: list[Node], source: Source) -> dict[str, int]:
    """The number of parameters of each category."""
    arity: dict[str, int] = {}
    for statement in statements:
        head, parameters = statement.children[0], statement.children[1].children
        if not head[0].isupper():
            example = head.capitalize() if head[0].islower() else f"C{head}"
            raise source.error(head, f"a category starts with a capital: {example}.")
        if arity.setdefault(str(head), len(parameters)) != len(parameters):
            raise source.error(head, f"'{head}' has {arity[head]} parameters in earlier rules.")
    return arity


def _item(token: Token, arity: dict[str, int], source: Source) -> str | Part:
    if token.type == "QUOTED" or not token[0].isupper():
        return token.strip('"')
    category = str(token) if token in arity else token.rstrip("0123456789")
    if category not in arity:
        hint = nearest(category, arity)
        raise source.error(token, f"no rule for '{token}'.{hint} If it is a word, quote it.")
    return Part(str(token), category)


def _choices(items: list[Node | Token]) -> list[tuple[Token, ...]]:
    """Every way to keep or drop the optional parts."""
    options = [[(it,)] if isinstance(it, Token) else [(), *_choices(it.children)] for it in items]
    return [sum(choice, ()) for choice in product(*options)]


def _variants(
    phrase: Node, items: list[Node | Token], arity: dict[str, int], source: Source
) -> list[_Variant]:
    """One for each distinct way to say the `items` of a phrase, or of a discourse."""
    guards, written_weight = phrase.children[-2:]
    if len(list(phrase.find_data("optional"))) > MAX_OPTIONAL:
        raise source.error(phrase, f"over {MAX_OPTIONAL} optional parts. Split the rule.")
    weight = float(written_weight.children[0]) if written_weight.children else 1.0
    if not 0 < weight < math.inf:
        raise source.error(written_weight, "a weight must be above 0, from 1e-300 to 1e300.")
    said = [tuple(_item(token, arity, source) for token in tokens) for tokens in _choices(items)]
    labels = [item.label for item in said[-1] if isinstance(item, Part)]  # the last keeps all
    for label in labels:
        if labels.count(label) > 1:
            raise source.error(phrase, f"'{label}' occurs twice. Write {label}1 and {label}2.")
    checks = tuple(_guard(guard, labels, source) for guard in guards.children)
    return [_Variant(choice, checks, weight) for choice in dict.fromkeys(said)]


def _guard(guard: Node, labels: list[str], source: Source) -> Guard:
    left, sign, right = guard.children
    for label in (left, right):
        if label not in labels:
            raise source.error(label, f"'{label}' is not in this phrase.{nearest(label, labels)}")
    return str(left), str(right), sign == "="


def _rules(
    statement: Node, arity: dict[str, int], scope: Scope, source: Source
) -> list[PhraseRule]:
    """All the ways to say one written rule. They share its meaning."""
    _, parameters, phrases, body = statement.children
    names = list(map(str, parameters.children))
    variants = [
        variant
        for phrase in phrases.children
        for variant in _variants(phrase, phrase.children[:-2], arity, source)
    ]
    items = (item for variant in variants for item in variant.items)
    parts = {item.label: arity[item.category] for item in items if isinstance(item, Part)}
    for name in names:
        if name in parts:
            raise source.error(statement, f"'{name}' is both a parameter and a part. Rename one.")
    meaning = translate(body, Context(scope, source, frozenset(names), parts))
    return [PhraseRule(*variant, names, list(parts), meaning) for variant in variants]


def _discourse(statement: Node, arity: dict[str, int], scope: Scope, source: Source) -> PhraseRule:
    """`some p in person: First(p) then Second(p)`. In its meaning, `then` is `and`."""
    body = statement.children[0]
    sentences = body.children[-1] if body.data == "some" else body
    labels = [term.children[0] for term in sentences.children]
    parts = {}
    for label in labels:
        if not isinstance(part := _item(label, arity, source), Part):
            hint = nearest(label, arity) or " Write a rule for it."
            raise source.error(label, f"a discourse lists categories, and '{label}' is none.{hint}")
        parts[part.label] = arity[part.category]
    (variant,) = _variants(statement, labels, arity, source)
    meaning = translate(body, Context(scope, source, frozenset(), parts))
    return PhraseRule(*variant, [], list(parts), meaning)
