"""A world's file: its atoms, and its laws with the variables filled in."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from simcomp.errors import InputError
from simcomp.simulation.logic.context import Bindings, Context
from simcomp.simulation.logic.declarations import declare, refuse_changed_sets
from simcomp.simulation.logic.formula import FALSE, MAX_DEPTH, TRUE, Formula, negation
from simcomp.simulation.logic.grounding import template, translate
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.logic.syntax import Node, Source

MAX_FACTORS = 20_000  # each is a variable of the decision diagram
MAX_STATED = 2_000  # each step of their fit solves that many equations
SMALLEST = 1e-300  # probability; not far below it, float64 loses its digits and then rounds to 0


@dataclass(frozen=True)
class Constraint:
    """A formula that holds in every state. A law's `label` is its place and its text."""

    label: str
    formula: Formula


@dataclass(frozen=True)
class Factor:
    """States in which the formula holds weigh `weight` times as much."""

    label: str
    formula: Formula
    weight: float


@dataclass(frozen=True)
class Stated:
    """P(event | given) = probability."""

    label: str
    event: Formula
    given: Formula
    probability: float


Law = Constraint | Factor | Stated
Instances = Callable[[Bindings], Iterator[Law]]  # the laws of a statement, given its variables


def read_laws(source: Source) -> tuple[Scope, list[Law]]:
    """The names that a world's text declares, and its laws with their loops written out."""
    scope, written = Scope(), []
    statements = source.parse("world").children
    refuse_changed_sets(statements, scope, source)
    for statement in statements:
        if statement.data in ("set", "define"):
            declare(statement, scope, source)
        elif statement.data == "atoms":
            for term in statement.children:
                where = f"{source.name}, line {term.meta.line}"
                scope.add_atoms(_atoms(term, scope, source), where)
        else:
            written.append(statement)
    if not scope.atoms:
        raise InputError(f"{source.name}: no atoms. Declare them like this: atoms win(person)")
    context = Context(scope, source)
    laws = [law for statement in written for law in _instances(statement, context)({})]
    counts = Counter(map(type, laws))
    if counts[Factor] > MAX_FACTORS:
        raise InputError(f"{source.name}: over {MAX_FACTORS:,} factors. Use fewer.")
    if counts[Stated] > MAX_STATED:
        raise InputError(f"{source.name}: over {MAX_STATED:,} stated probabilities. Use fewer.")
    return scope, laws


def _atoms(term: Node, scope: Scope, source: Source) -> Iterator[str]:
    """Each set named among the arguments ranges over its members."""
    leaves = [t for t in term.iter_subtrees_topdown() if len(t.children) == 1 and t is not term]
    domains = {}
    for number, leaf in enumerate(leaves):
        name, variable = leaf.children[0], f"_{number}"
        domains[variable] = [",".join(member) for member in scope.sets.get(name, [(name,)])]
        leaf.children[0] = name.update(value=variable)
    pattern = template(term, Context(scope, source, frozenset(domains)))
    for row in product(*domains.values()):
        yield pattern.format(dict(zip(domains, row, strict=True)))


def _instances(node: Node, context: Context, depth: int = 1) -> Instances:
    if node.data == "loop":
        return _loop(node, context, depth)
    if node.data == "stated":
        return _stated(node, context, depth)
    weight = float(node.children[0]) if node.data == "factor" else 1.0
    if not 0 < weight < math.inf:
        raise context.source.error(
            node, "a factor must be above 0, from 1e-300 to 1e300. To rule out, use 'never'."
        )
    ground, label = translate(node.children[-1], context, depth), _label(node, context.source)

    def instances(bound: Bindings) -> Iterator[Law]:
        if node.data == "factor":
            yield Factor(label(bound), ground(bound), weight)
        elif node.data == "never":
            yield Constraint(label(bound), negation(ground(bound)))
        else:
            yield Constraint(label(bound), ground(bound))

    return instances


def _loop(node: Node, context: Context, depth: int) -> Instances:
    if depth > MAX_DEPTH:
        raise context.source.error(node, f"nested over {MAX_DEPTH} deep. Use fewer loops.")
    inner, extend = context.bind(node.children[0])
    body = [_instances(statement, inner, depth + 1) for statement in node.children[1:]]

    def instances(outer: Bindings) -> Iterator[Law]:
        for bound in extend(outer):
            for statement in body:
                yield from statement(bound)

    return instances


def _stated(node: Node, context: Context, depth: int) -> Instances:
    _, *formulas, value = node.children
    event, *conditions = (translate(formula, context, depth) for formula in formulas)
    probability, label = _probability(value, context.source), _label(node, context.source)

    def instances(bound: Bindings) -> Iterator[Law]:
        given = conditions[0](bound) if conditions else TRUE
        if given is not FALSE:  # as `p != q` is, for some rounds of a loop
            yield Stated(label(bound), event(bound), given, probability)

    return instances


def _probability(node: Node, source: Source) -> float:
    """The value of 0.3 or of 1/3."""
    numerator, *rest = map(float, node.children)
    denominator = rest[0] if rest else 1.0
    if not (0 < denominator < math.inf and numerator <= denominator):
        raise source.error(node, "a probability runs from 0 to 1. Write it like 0.3 or 1/3.")
    digits = node.children[0].lower().partition("e")[0]
    if float(digits) > 0 and numerator / denominator < SMALLEST:
        raise source.error(
            node, f"a probability under {SMALLEST} is too small. Raise it, or use 0."
        )
    return numerator / denominator


def _label(node: Node, source: Source) -> Callable[[Bindings], str]:
    """How a message names a statement, for the values of its loops' variables."""
    text = " ".join(source.text[node.meta.start_pos : node.meta.end_pos].split())

    def label(bound: Bindings) -> str:
        values = "".join(f", {name} = {value}" for name, value in bound.items())
        return f"line {node.meta.line}{values}: {text}"

    return label
