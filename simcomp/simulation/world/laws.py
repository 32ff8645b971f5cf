"""A world's file: its atoms, and its constraints and factors with the variables filled in."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from simcomp.errors import InputError
from simcomp.simulation.logic.context import Bindings, Context
from simcomp.simulation.logic.formula import MAX_DEPTH, Formula, negation
from simcomp.simulation.logic.grounding import declare, template, translate
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.logic.syntax import Node, Source

MAX_FACTORS = 20_000


@dataclass(frozen=True)
class Law:
    """A constraint, or with a `factor` the condition under which that factor applies."""

    formula: Formula
    label: str
    factor: float | None = None


def read_laws(source: Source) -> tuple[Scope, list[Law]]:
    scope = Scope()
    statements = source.parse("world").children
    for statement in statements:
        if statement.data in ("set", "define"):
            declare(statement, scope, source)
        elif statement.data == "atoms":
            for term in statement.children:
                scope.add_atoms(
                    _atoms(term, scope, source), f"{source.name}, line {term.meta.line}"
                )
    if not scope.atoms:
        raise InputError(f"{source.name}: no atoms. Declare them like this: atoms win(person)")
    context = Context(scope, source)
    stated = [s for s in statements if s.data not in ("set", "define", "atoms")]
    laws = [law for statement in stated for law in _laws(statement, context)({})]
    if sum(law.factor is not None for law in laws) > MAX_FACTORS:
        raise InputError(f"{source.name}: over {MAX_FACTORS:,} factors. Use fewer.")
    return scope, laws


def _atoms(term: Node, scope: Scope, source: Source) -> Iterator[str]:
    """Each set named among the arguments ranges over its members."""
    leaves = [t for t in term.iter_subtrees_topdown() if len(t.children) == 1 and t is not term]
    domains = []
    for leaf in leaves:
        name = leaf.children[0]
        domains.append([",".join(member) for member in scope.sets.get(name, [(name,)])])
        leaf.children[0] = name.update(value=f"_{len(domains)}")
    fields = [f"_{n}" for n in range(1, len(leaves) + 1)]
    pattern = template(term, Context(scope, source, frozenset(fields)))
    return (pattern.format(dict(zip(fields, row, strict=True))) for row in product(*domains))


def _laws(node: Node, context: Context, depth: int = 1) -> Callable[[Bindings], Iterator[Law]]:
    source = context.source
    if node.data == "loop":
        if depth > MAX_DEPTH:
            raise source.error(node, f"nested over {MAX_DEPTH} deep. Use fewer loops.")
        inner, extend = context.bind(node.children[0])
        body = [_laws(statement, inner, depth + 1) for statement in node.children[1:]]
        return lambda outer: (
            law for bound in extend(outer) for laws in body for law in laws(bound)
        )
    factor = float(node.children[0]) if node.data == "factor" else None
    if factor is not None and not 0 < factor < math.inf:
        raise source.error(node, "a factor must be above 0. To rule something out, use 'never'.")
    ground = translate(node.children[-1], context, depth)
    text = " ".join(source.text[node.meta.start_pos : node.meta.end_pos].split())

    def instances(bound: Bindings) -> Iterator[Law]:
        values = "".join(f", {name} = {value}" for name, value in bound.items())
        formula = negation(ground(bound)) if node.data == "never" else ground(bound)
        yield Law(formula, f"line {node.meta.line}{values}: {text}", factor)

    return instances
