"""A language's file: phrase rules with compositional meanings."""

import math
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from lark import Token

from simcomp.errors import InputError, nearest
from simcomp.simulation.logic.context import Context, Ground
from simcomp.simulation.logic.grounding import declare, translate
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.logic.syntax import Node, Source

START = "S"
MAX_RECURSION = 20
MAX_OPTIONAL = 12  # brackets in one phrase


class Part(NamedTuple):
    label: str  # Person2
    category: str  # Person


@dataclass(frozen=True)
class PhraseRule:
    """One way to say a category, with every optional part either in or out."""

    items: tuple[str | Part, ...]
    guards: tuple[tuple[str, str, bool], ...]  # two labels, and whether their words are equal
    weight: float
    parameters: list[str]
    labels: list[str]  # all that the meaning may use
    meaning: Ground


@dataclass(frozen=True)
class PhraseRules:
    rules: dict[str, list[PhraseRule]]
    depth: int | None  # how often a category may occur within itself
    name: str


def read_rules(source: Source, scope: Scope) -> PhraseRules:
    scope, depth, statements = scope.copy(), None, []
    arity: dict[str, int] = {}
    for statement in source.parse("language").children:
        if statement.data == "rule":
            head, parameters = statement.children[0], statement.children[1].children
            if not head[0].isupper():
                raise source.error(head, f"a category starts with a capital: {head.capitalize()}.")
            if arity.setdefault(str(head), len(parameters)) != len(parameters):
                raise source.error(head, f"'{head}' has {arity[head]} parameters in earlier rules.")
            statements.append(statement)
        elif statement.data != "depth":
            declare(statement, scope, source)
        elif (depth := int(statement.children[0])) > MAX_RECURSION:
            raise source.error(statement, f"the depth can be at most {MAX_RECURSION}.")
    if arity.get(START) != 0:
        raise InputError(f"{source.name}: needs a rule for sentences: {START} -> words => meaning")
    rules: dict[str, list[PhraseRule]] = {category: [] for category in arity}
    for statement in statements:
        rules[statement.children[0]] += _rules(statement, arity, scope, source)
    return PhraseRules(rules, depth, source.name)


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


def _rules(
    statement: Node, arity: dict[str, int], scope: Scope, source: Source
) -> list[PhraseRule]:
    _, parameters, phrases, body = statement.children
    names = list(map(str, parameters.children))
    variants = []
    for phrase in phrases.children:
        *items, guards, weight = phrase.children
        if len(list(phrase.find_data("optional"))) > MAX_OPTIONAL:
            raise source.error(phrase, f"over {MAX_OPTIONAL} optional parts. Split the rule.")
        factor = float(weight.children[0]) if weight.children else 1.0
        if not 0 < factor < math.inf:
            raise source.error(weight, "a weight must be above 0.")
        said = [tuple(_item(t, arity, source) for t in tokens) for tokens in _choices(items)]
        labels = [item.label for item in said[-1] if isinstance(item, Part)]
        if twice := next((label for label in labels if labels.count(label) > 1), None):
            raise source.error(phrase, f"'{twice}' occurs twice. Write {twice}1 and {twice}2.")
        tests = [guard.children for guard in guards.children]
        for label in (label for a, _, b in tests for label in (a, b) if label not in labels):
            raise source.error(label, f"'{label}' is not in this phrase.{nearest(label, labels)}")
        checks = tuple((str(a), str(b), sign == "=") for a, sign, b in tests)
        variants += [(choice, checks, factor) for choice in dict.fromkeys(said)]
    parts = {it.label: arity[it.category] for v in variants for it in v[0] if isinstance(it, Part)}
    if clash := next((name for name in names if name in parts), None):
        raise source.error(statement, f"'{clash}' is both a parameter and a part. Rename one.")
    meaning = translate(body, Context(scope, source, frozenset(names), parts))
    return [PhraseRule(*variant, names, list(parts), meaning) for variant in variants]
