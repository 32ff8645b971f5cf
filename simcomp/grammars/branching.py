"""Which categories lead to which, under any kind of grammar."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from simcomp.grammars.linear import grouped_by, matrix


class Branching:
    """Rules as arrays, in which a category is its place among the `names`.

    Args:
        heads, bodies, weights: Of each rule. The strings in a body are its children.

    Attributes:
        names: The categories with rules, in the order of their first, and then the `undefined`.
        undefined: Those that are some rule's child, and have no rules.
        others: All that the bodies hold besides categories, such as a PCFG's words.
        head, weight: Of each rule.
        rule, child: For each child of each rule, the rule's number and the child's category.
    """

    def __init__(
        self, heads: Sequence[str], bodies: Sequence[Sequence[Any]], weights: Sequence[float]
    ) -> None:
        symbols = list(chain.from_iterable(bodies))
        defined = dict.fromkeys(heads)
        rest = [symbol for symbol in dict.fromkeys(symbols) if symbol not in defined]
        self.undefined = [symbol for symbol in rest if isinstance(symbol, str)]
        self.others = [symbol for symbol in rest if not isinstance(symbol, str)]
        self.names = [*defined, *self.undefined]
        index = {symbol: number for number, symbol in enumerate(self.names + self.others)}
        self.head = np.array([index[name] for name in heads], int)
        self.weight = np.array(weights, float)
        rule = np.repeat(np.arange(len(bodies)), list(map(len, bodies)))
        child = np.array([index[symbol] for symbol in symbols], int)
        is_category = child < len(self.names)
        self.rule, self.child = rule[is_category], child[is_category]

    def grounded(self) -> set[str]:
        """The categories that the rules can rewrite until no category is left."""
        sizes = np.bincount(self.rule, minlength=len(self.head))
        heads, missing = self.head.tolist(), sizes.tolist()
        users = grouped_by(self.child, self.rule, len(self.names))
        found = set(self.head[sizes == 0].tolist())
        agenda = list(found)
        while agenda:
            for rule in users[agenda.pop()]:
                missing[rule] -= 1
                if not missing[rule] and heads[rule] not in found:
                    found.add(heads[rule])
                    agenda.append(heads[rule])
        return {self.names[number] for number in found}

    def reachable(self, start: str) -> set[str]:
        """The categories that the rules can lead to from `start`, which is one of them."""
        if start not in self.names:
            return {start}
        links = matrix(self.head[self.rule], self.child, np.ones(len(self.rule)), len(self.names))
        reached = breadth_first_order(links, self.names.index(start), return_predecessors=False)
        return {self.names[number] for number in reached}
