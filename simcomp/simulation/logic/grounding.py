"""From a syntax tree with variables and quantifiers to propositional formulas.

A tree is checked and translated once, into a function from bindings to a formula.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from simcomp.errors import nearest
from simcomp.simulation.logic import formula as f
from simcomp.simulation.logic.context import Bindings, Context, Extend, Ground
from simcomp.simulation.logic.formula import FALSE, MAX_DEPTH, TRUE, Formula
from simcomp.simulation.logic.scope import Definition, Scope
from simcomp.simulation.logic.syntax import Node, Source


def translate(node: Node, context: Context, depth: int = 1) -> Ground:
    _refuse_depth(node, context, depth)
    context.spend(node, context.repeats)
    children: list[Any] = node.children

    def inner(nodes: list[Node], within: Context = context) -> list[Ground]:
        return [translate(child, within, depth + 1) for child in nodes]

    match node.data:
        case "term":
            return _term(node, context, depth)
        case "true" | "false":
            return lambda _: TRUE if node.data == "true" else FALSE
        case "negation":
            (operand,) = inner(children)
            return lambda bound: f.negation(operand(bound))
        case "conjunction" | "disjunction":
            join = f.conjunction if node.data == "conjunction" else f.disjunction
            operands = inner(children)
            return lambda bound: join(operand(bound) for operand in operands)
        case "implies":
            left, right = inner(children)
            operands = [lambda bound: f.negation(left(bound)), right]
            return lambda bound: f.disjunction(operand(bound) for operand in operands)
        case "iff":
            left, right = inner(children)
            return lambda bound: f.equivalence(left(bound), right(bound))
        case "comparison":
            a, b, equal = context.name(children[0]), context.name(children[2]), children[1] == "="
            return lambda bound: TRUE if (a(bound) == b(bound)) == equal else FALSE
        case "membership":
            a, members = context.name(children[0]), set(context.domain(children[1], 1))
            return lambda bound: TRUE if (a(bound),) in members else FALSE
        case "count_of":
            operands, counted = inner(children[2:]), _counter(node)
            return lambda bound: counted(operand(bound) for operand in operands)
    within, extend = context.bind(children[-2])
    (body,) = inner(children[-1:], within)
    if node.data == "some":
        extend = _narrowed(node, context, extend)
    over = {"some": f.disjunction, "every": f.conjunction}.get(node.data) or _counter(node)
    return lambda bound: over(map(body, extend(bound)))


def _narrowed(node: Node, context: Context, extend: Extend) -> Extend:
    """In `some p in person: Name(p) and …`, a phrase's few members are found once for all."""
    (variable, _), *more = (binding.children for binding in node.children[0].children)
    first = node.children[1].children[0] if node.children[1].data == "conjunction" else None
    if more or not first or first.data != "term" or first.children[0] not in context.parts:
        return extend
    label, name = str(first.children[0]), str(variable)
    if [argument.children for argument in first.children[1:]] != [[variable]]:
        return extend

    @lru_cache(maxsize=4096)
    def members(meaning: Callable[[str], Formula]) -> list[Bindings]:
        return [row for row in extend({}) if meaning(row[name]) is not FALSE]

    return lambda outer: (outer | row for row in members(outer[label]))


def _refuse_depth(node: Node, context: Context, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise context.source.error(node, f"nested over {MAX_DEPTH} deep. Simplify the formula.")


def _counter(node: Node) -> Callable[[Any], Formula]:
    operator, bound = " ".join(str(node.children[0]).split()), int(str(node.children[1]))
    return lambda formulas: f.count(operator, bound, formulas)


def template(node: Node, context: Context, depth: int = 1) -> str:
    """A term as a format string, with a field for each variable."""
    _refuse_depth(node, context, depth)
    name, *arguments = node.children
    if arguments:
        return f"{name}({','.join(template(a, context, depth + 1) for a in arguments)})"
    return f"{{0[{name}]}}" if name in context.variables else str(name)


def _term(node: Node, context: Context, depth: int) -> Ground:
    head, *arguments = node.children
    name, atoms = str(head), context.scope.atoms
    definition = context.scope.definitions.get(name)
    if name in context.parts or definition:
        wanted = len(definition.parameters) if definition else context.parts[name]
        if len(arguments) != wanted or any(len(a.children) > 1 for a in arguments):
            raise context.source.error(node, f"'{name}' takes {wanted} plain names as arguments.")
        values = [context.name(a.children[0]) for a in arguments]
        if definition is None:
            return lambda bound: bound[name](*[value(bound) for value in values])
        names = definition.parameters
        within = replace(context, source=definition.source, variables=frozenset(names), parts={})
        body = translate(definition.body, within, depth + 1)
        return lambda bound: body({n: v(bound) for n, v in zip(names, values, strict=True)})
    fill = template(node, context).format

    def ground(bound: Bindings) -> Formula:
        if found := atoms.get(text := fill(bound)):
            return found
        hint = nearest(text, [*atoms, *context.parts, *context.scope.definitions])
        raise context.source.error(node, f"there is no atom '{text}'.{hint}")

    return ground


def declare(statement: Node, scope: Scope, source: Source) -> None:
    """Add a `set` or a `define` to the scope."""
    if statement.data == "set":
        return scope.add_set(statement, source)
    name, parameters, body = statement.children
    if name in scope.definitions or any(a.partition("(")[0] == name for a in scope.atoms):
        raise source.error(name, f"'{name}' is already an atom or a definition. Rename it.")
    names = list(map(str, parameters.children))
    translate(body, Context(scope, source, frozenset(names)))
    scope.definitions[str(name)] = Definition(names, body, source)


def parse_formula(text: str, scope: Scope, where: str = "") -> Formula:
    source = Source(text, where or f"'{text[:80]}'", numbered=False)
    return translate(source.parse("lone").children[0], Context(scope, source))({})
