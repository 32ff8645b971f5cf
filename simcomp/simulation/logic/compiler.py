"""Formulas as binary decision diagrams: equivalent formulas become one node."""

from collections.abc import Callable, Iterable, Sequence
from operator import and_, or_

import numpy as np
from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from simcomp.errors import InputError
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.logic.formula import Formula

MAX_NODES = 4_000_000  # a few hundred megabytes
FULL = 0.75  # with this share of the nodes in use, most time would go to freeing the rest

Function = BDDFunction


class TooLarge(InputError):
    """A decision diagram passed its limit."""


class Logic:
    """Boolean functions of `variables`, which are tested in the order given."""

    def __init__(self, variables: Sequence[str], capacity: int = MAX_NODES) -> None:
        self.variables = list(variables)
        self.level = {name: level for level, name in enumerate(variables)}
        self._capacity = capacity
        self._manager = BDDManager(capacity, capacity // 4, 1)
        self._manager.add_vars(len(variables))
        self._compiled: dict[Formula, Function] = {}
        self.true, self.false = self._manager.true(), self._manager.false()

    def apply(self, operation: Callable[..., Function], *operands: object) -> Function:
        """The result of an operation on functions.

        Out of nodes, it frees the unused ones and tries again. If too few are free: `TooLarge`.
        """
        try:
            return operation(*operands)
        except DDMemoryError:
            self._compiled.clear()
            self._manager.gc()
        try:
            if self._manager.num_inner_nodes() < FULL * self._capacity:
                return operation(*operands)
        except DDMemoryError:
            pass
        raise TooLarge(
            f"The decision diagram needs over {self._capacity:,} nodes. "
            "Use fewer atoms, or fewer formulas that tie distant atoms together."
        )

    def compile(self, formula: Formula) -> Function:
        """The function that a formula states. Equivalent formulas give equal functions."""
        known = self._compiled.get(formula)
        if known is None:
            operands = [self.compile(operand) for operand in formula.operands]
            known = self._compiled[formula] = self._combine(formula, operands)
        return known

    def all_of(self, functions: Iterable[Function]) -> Function:
        """The conjunction of the functions."""
        return self._fold(and_, functions, self.true)

    def any_of(self, functions: Iterable[Function]) -> Function:
        """The disjunction of the functions."""
        return self._fold(or_, functions, self.false)

    def _fold(
        self, operation: Callable[..., Function], functions: Iterable[Function], of_none: Function
    ) -> Function:
        joined, *others = _bottom_up(functions) or [of_none]
        for function in others:
            joined = self.apply(operation, joined, function)
        return joined

    def _combine(self, formula: Formula, operands: list[Function]) -> Function:
        match formula.operator:
            case "atom":
                return self.apply(self._manager.var, self.level[formula.name])
            case "true" | "and":
                return self.all_of(operands)
            case "false" | "or":
                return self.any_of(operands)
            case "not":
                return self.apply(Function.__invert__, *operands)
            case "iff":
                return self.apply(Function.equiv, *operands)
        return self._count(formula, operands)

    def _count(self, formula: Formula, operands: list[Function]) -> Function:
        # at_least[k]: k or more of the operands so far are true
        bound = min(formula.bound, len(operands) + 1)
        at_least = [self.true] + [self.false] * (bound + 1)
        for operand in _bottom_up(operands):
            for k in range(bound + 1, 0, -1):
                at_least[k] = self.apply(operand.ite, at_least[k - 1], at_least[k])
        if formula.operator == "at least":
            return at_least[bound]
        enough = at_least[bound] if formula.operator == "exactly" else self.true
        return self.apply(at_least[bound + 1].ite, self.false, enough)

    def flatten(self, functions: Iterable[Function]) -> Diagram:
        """The functions as arrays, with one root for each."""
        index = {self.false: 0, self.true: 1}
        roots = [index.setdefault(function, len(index)) for function in functions]
        queue = list(index)[2:]
        rows = [(len(self.variables), 0, 0), (len(self.variables), 1, 1)]
        for node in queue:  # which grows as new nodes are met
            children = node.cofactors()
            assert children is not None
            for child in children:
                if child not in index:
                    index[child] = len(index)
                    queue.append(child)
            if_true, if_false = children
            rows.append((node.node_level() or 0, index[if_false], index[if_true]))
        level, low, high = np.array(rows).T
        return Diagram(self.variables, level, low, high, np.array(roots, dtype=np.int64))

    def diagram(self, formulas: Iterable[Formula]) -> Diagram:
        """The formulas compiled and flattened, with one root for each."""
        return self.flatten(map(self.compile, formulas))


def _bottom_up(functions: Iterable[Function]) -> list[Function]:
    """Joined in this order, each function changes only the top of the diagram so far."""
    return sorted(functions, key=lambda function: -(function.node_level() or 0))
