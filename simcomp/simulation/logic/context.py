"""What is in force at a place in a formula: its variables, and how often it is grounded."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from operator import itemgetter
from typing import Any

from lark import Token

from simcomp.errors import nearest
from simcomp.simulation.logic.formula import MAX_SIZE, Formula
from simcomp.simulation.logic.scope import Members, Scope
from simcomp.simulation.logic.syntax import Node, Source

Bindings = dict[str, Any]  # variable → constant, and part of a rule → its meaning
Extend = Callable[[Bindings], Iterator[Bindings]]
Ground = Callable[[Bindings], Formula]


@dataclass(frozen=True)
class Context:
    """The names that a place in a formula may use, and the text that it stands in."""

    scope: Scope
    source: Source
    variables: frozenset[str] = frozenset()
    parts: Mapping[str, int] = field(default_factory=dict)  # with their numbers of parameters
    repeats: int = 1  # how often the enclosing quantifiers ground this place
    work: list[int] = field(default_factory=lambda: [0])  # one total, shared by inner contexts

    def bind(self, node: Node) -> tuple["Context", Extend]:
        """The context inside a quantifier, and the bindings that it ranges over."""
        names: list[str] = []
        domains = []
        for pattern, domain in (binding.children for binding in node.children):
            own = [pattern] if isinstance(pattern, Token) else pattern.children
            domains.append(self.domain(domain, len(own)))
            for name in own:
                if name in self.parts:
                    raise self.source.error(
                        name, f"'{name}' is both a variable and a part. Rename the variable."
                    )
            names += map(str, own)
        repeats = self.repeats * prod(map(len, domains))
        self.spend(node, repeats)
        rows = [dict(zip(names, sum(row, ()), strict=True)) for row in product(*domains)]
        inner = replace(self, variables=self.variables | set(names), repeats=repeats)
        return inner, lambda outer: (outer | row for row in rows)

    def domain(self, node: Node, width: int) -> Members:
        """The members of a named or listed set, each of which must have `width` names."""
        (item,) = node.children
        if isinstance(item, Token):
            members = self.scope.named_set(item, self.source)
        else:
            constants_only = replace(self, variables=frozenset())
            for name in item.scan_values(lambda name: name not in self.scope.sets):
                constants_only.name(name)  # refuses an unknown one
            members = self.scope.members(item, self.source)
        if len(members[0]) != width:
            raise self.source.error(node, f"each member has {len(members[0])} names, not {width}.")
        return members

    def name(self, token: Token) -> Callable[[Bindings], str]:
        """The function from bindings to the individual that a variable or a constant stands for."""
        name = str(token)
        if name in self.variables:
            return itemgetter(name)
        if name not in self.scope.constants:
            hint = nearest(name, sorted(self.scope.constants | self.variables))
            raise self.source.error(token, f"'{name}' is in no set or atom.{hint}")
        return lambda _: name

    def spend(self, node: Node, amount: int) -> None:
        """Counts `amount` more parts of the written-out formula, and refuses too many."""
        self.work[0] += amount
        if self.work[0] > MAX_SIZE:
            raise self.source.error(
                node, f"this expands to over {MAX_SIZE:,} parts. Nest fewer quantifiers."
            )
