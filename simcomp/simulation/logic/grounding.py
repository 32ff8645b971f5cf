"""From a syntax tree with variables and quantifiers to propositional formulas.

A tree is checked and translated once, into a function from bindings to a formula.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from simcomp.errors import nearest
from simcomp.simulation.logic import formula as f
from simcomp.simulation.logic.context import Bindings, Context, Extend, Ground
from simcomp.simulation.logic.formula import FALSE, MAX_DEPTH, TRUE, Formula
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.logic.syntax import Node, Source

Join = Callable[[Iterable[Formula]], Formula]


def translate(node: Node, context: Context, depth: int = 1) -> Ground:
    """Checks a formula's tree, and gives the function from its variables' values to the formula."""
    _refuse_depth(node, context, depth)
    context.spend(node, context.repeats)
    children: list[Any] = node.children

    def inner(nodes: list[Node]) -> list[Ground]:
        return [translate(child, context, depth + 1) for child in nodes]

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
    return _quantified(node, context, depth)


def _quantified(node: Node, context: Context, depth: int) -> Ground:
    """`some`, `every` or a count, over the members of sets."""
    within, extend = context.bind(node.children[-2])
    body = translate(node.children[-1], within, depth + 1)
    join: Join
    if node.data == "some":
        join, extend = f.disjunction, _narrowed(node, context, extend)
    elif node.data == "every":
        join = f.conjunction
    else:
        join = _counter(node)
    return lambda bound: join(map(body, extend(bound)))


def _narrowed(node: Node, context: Context, extend: Extend) -> Extend:
    """The bindings that `some p in person: Name(p) and …` has to try.

    A phrase such as "ann" is false of all persons but a few. They are found once for each phrase,
    and not again for each sentence that has it. Any other `some` tries all of `extend`.
    """
    bindings, body = node.children
    if len(bindings.children) > 1 or body.data != "conjunction":
        return extend
    variable, first = bindings.children[0].children[0], body.children[0]
    if first.data != "term" or first.children[0] not in context.parts:
        return extend
    if [argument.children for argument in first.children[1:]] != [[variable]]:
        return extend
    label, name = str(first.children[0]), str(variable)

    @lru_cache(maxsize=4096)
    def members(meaning: Callable[[str], Formula]) -> list[Bindings]:
        return [row for row in extend({}) if meaning(row[name]) is not FALSE]

    return lambda outer: (outer | row for row in members(outer[label]))


def _refuse_depth(node: Node, context: Context, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise context.source.error(node, f"nested over {MAX_DEPTH} deep. Simplify the formula.")


def _counter(node: Node) -> Join:
    operator, bound = " ".join(str(node.children[0]).split()), int(str(node.children[1]))
    return lambda formulas: f.count(operator, bound, formulas)


def template(node: Node, context: Context, depth: int = 1) -> str:
    """A term as a format string over bindings: `win(p)` gives `win({0[p]})` for a variable p."""
    _refuse_depth(node, context, depth)
    name, *arguments = node.children
    if arguments:
        return f"{name}({','.join(template(a, context, depth + 1) for a in arguments)})"
    return f"{{0[{name}]}}" if name in context.variables else str(name)


def _term(node: Node, context: Context, depth: int) -> Ground:
    """A term is a part of the phrase, a definition or an atom."""
    name = str(node.children[0])
    definition = context.scope.definitions.get(name)
    if name in context.parts:
        if definition:
            raise context.source.error(
                node, f"'{name}' is both a part of the phrase and a definition. Rename one."
            )
        return _part(name, _arguments(node, context, context.parts[name]))
    if definition is None:
        return _atom(node, context)
    names = definition.parameters
    values = _arguments(node, context, len(names))
    within = replace(
        context,
        scope=definition.scope,
        source=definition.source,
        variables=frozenset(names),
        parts={},
    )
    body = translate(definition.body, within, depth + 1)
    return lambda bound: body({n: value(bound) for n, value in zip(names, values, strict=True)})


def _part(label: str, arguments: list[Callable[[Bindings], str]]) -> Ground:
    """The meaning of the phrase that fills a part, for the individuals that it is given."""
    match arguments:  # this runs for each part of each sentence, so the usual cases are spelt out
        case []:
            return lambda bound: bound[label]()
        case [argument]:
            return lambda bound: bound[label](argument(bound))
    return lambda bound: bound[label](*[argument(bound) for argument in arguments])


def _arguments(node: Node, context: Context, wanted: int) -> list[Callable[[Bindings], str]]:
    name, *arguments = node.children
    if len(arguments) != wanted or any(len(argument.children) > 1 for argument in arguments):
        raise context.source.error(node, f"'{name}' takes {wanted} plain names as arguments.")
    return [context.name(argument.children[0]) for argument in arguments]


def _atom(node: Node, context: Context) -> Ground:
    atoms, fill = context.scope.spelled, template(node, context).format

    def ground(bound: Bindings) -> Formula:
        text = fill(bound)
        if text in atoms:
            return atoms[text]
        hint = nearest(text, [*atoms, *context.parts, *context.scope.definitions])
        raise context.source.error(node, f"there is no atom '{text}'.{hint}")

    return ground


def parse_formula(text: str, scope: Scope, where: str = "") -> Formula:
    """The formula that `text` states with the names of `scope`. Messages place it at `where`."""
    source = Source(text, where or f"'{text[:80]}'", numbered=False)
    return translate(source.parse("lone").children[0], Context(scope, source))({})
