"""Propositional formulas. The constructors fold constants away."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from simcomp.errors import InputError

MAX_SIZE = 2_000_000  # atoms and connectives, written out
MAX_DEPTH = 100  # keeps recursion over a formula within Python's limit
COUNTS = ("at least", "at most", "exactly")


@dataclass(frozen=True, eq=False, slots=True)
class Formula:
    """An atom, a constant, or an operator over formulas.

    Formulas are compared by identity; `Logic` decides equivalence.
    """

    operator: str  # true, false, atom, not, and, or, iff, or one of COUNTS
    operands: tuple["Formula", ...] = ()
    name: str = ""  # of an atom
    bound: int = 0  # of a count
    size: int = 1  # atoms and connectives, written out
    depth: int = 1  # of nesting

    def atoms(self) -> set[str]:
        """The names of the atoms that occur in it."""
        return {self.name} if self.name else set().union(*(f.atoms() for f in self.operands))

    def __str__(self) -> str:
        if not self.operands:
            return self.name or self.operator
        parts = [f"({f})" if len(f.operands) > 1 else str(f) for f in self.operands]
        if self.operator in COUNTS:
            return f"{self.operator} {self.bound} of ({', '.join(parts)})"
        return f"not {parts[0]}" if self.operator == "not" else f" {self.operator} ".join(parts)


TRUE, FALSE = Formula("true"), Formula("false")


def atom(name: str) -> Formula:
    """The formula that says that the atom `name` is true."""
    return Formula("atom", name=name)


@lru_cache(maxsize=2**18)  # a formula built twice is one object, and is compiled once
def _compound(operator: str, operands: tuple[Formula, ...], bound: int = 0) -> Formula:
    size = depth = 1
    for operand in operands:
        size += operand.size
        if operand.depth >= depth:
            depth = operand.depth + 1
    if size > MAX_SIZE or depth > MAX_DEPTH:
        raise InputError(
            f"A formula has over {MAX_SIZE:,} parts or nests over {MAX_DEPTH} deep. Simplify it."
        )
    return Formula(operator, operands, "", bound, size, depth)


def negation(formula: Formula) -> Formula:
    """Not `formula`. A double negation cancels."""
    if formula.operator in ("true", "false"):
        return FALSE if formula is TRUE else TRUE
    return formula.operands[0] if formula.operator == "not" else _compound("not", (formula,))


def _join(operator: str, formulas: Iterable[Formula], unit: Formula, zero: Formula) -> Formula:
    """One flat `and` or `or`. An operand `unit` changes nothing, and `zero` decides the whole."""
    operands: list[Formula] = []
    for formula in formulas:
        if formula is zero:
            return zero
        if formula.operator == operator:
            operands += formula.operands
        elif formula is not unit:
            operands.append(formula)
    if len(operands) > 1:
        return _compound(operator, tuple(operands))
    return operands[0] if operands else unit


def conjunction(formulas: Iterable[Formula]) -> Formula:
    """All of the formulas. Of none, true."""
    return _join("and", formulas, TRUE, FALSE)


def disjunction(formulas: Iterable[Formula]) -> Formula:
    """At least one of the formulas. Of none, false."""
    return _join("or", formulas, FALSE, TRUE)


def equivalence(left: Formula, right: Formula) -> Formula:
    """`left` if and only if `right`."""
    return _compound("iff", (left, right))


def count(operator: str, bound: int, formulas: Iterable[Formula]) -> Formula:
    """At least, at most or exactly `bound` of the formulas, as `operator` says."""
    return _compound(operator, tuple(formulas) or (FALSE,), bound)
