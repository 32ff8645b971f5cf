"""From a world's laws to its states and their weights."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.simulation.logic.compiler import Logic, TooLarge
from simcomp.simulation.logic.formula import Formula, atom, conjunction, equivalence, negation
from simcomp.simulation.world.laws import Constraint, Factor, Law, Stated
from simcomp.simulation.world.layers import Layers
from simcomp.simulation.world.ordering import candidates
from simcomp.simulation.world.stated import fit
from simcomp.simulation.world.tilting import Statement

BUDGETS = (200_000, 2_000_000)  # nodes; every order is tried cheaply before any is tried at length


def layers_of(atoms: list[str], laws: list[Law]) -> Layers:
    """The states that the constraints allow, in the first order of the atoms that is compact."""
    tied = [_subject(law) for law in laws]
    for budget in BUDGETS:
        tried = []
        for order in candidates(atoms, tied):
            if order in tried:
                continue
            tried.append(order)
            with suppress(TooLarge):
                return _compile(order, laws, budget)
    raise TooLarge(
        f"the decision diagram needs over {BUDGETS[-1]:,} nodes. "
        "Use fewer atoms, or fewer laws that tie different individuals together."
    )


def log_weights_of(layers: Layers, laws: list[Law]) -> list[Floats] | None:
    """The weights of each layer's edges; None if the stated probabilities cannot all be met."""
    level = {name: n for n, name in enumerate(layers.variables)}
    log_weights = [np.zeros((2, 1))] * len(level)
    statements = []
    for number, law in enumerate(laws):
        levels = [level[indicator.name] for indicator in _indicators(number, law)]
        if isinstance(law, Stated):
            statements.append(Statement(levels[0], levels[1], law.probability))
        elif isinstance(law, Factor) and levels:
            log_weights[levels[0]] = np.log([[1.0], [law.weight]])
    return fit(layers, log_weights, statements) if statements else log_weights


class _Indicator(NamedTuple):
    """A variable that is true when its formula is, so that an edge can carry a law's weight."""

    name: str
    formula: Formula


def _indicators(number: int, law: Law) -> list[_Indicator]:
    if isinstance(law, Stated):
        return [
            _Indicator(f"hit {number}", conjunction([law.given, law.event])),
            _Indicator(f"miss {number}", conjunction([law.given, negation(law.event)])),
        ]
    if isinstance(law, Factor) and law.formula.atoms():  # any other weighs all states alike
        return [_Indicator(f"factor {number}", law.formula)]
    return []


def _subject(law: Law) -> Formula:
    """A formula over the atoms that a law ties together."""
    return equivalence(law.event, law.given) if isinstance(law, Stated) else law.formula


def _compile(order: list[str], laws: list[Law], budget: int) -> Layers:
    """Each indicator comes right after the last atom of its formula."""
    level = {name: n for n, name in enumerate(order)}
    formulas, after = [], defaultdict(list)
    for number, law in enumerate(laws):
        if isinstance(law, Constraint):
            formulas.append(law.formula)
        for name, formula in _indicators(number, law):
            last = max(formula.atoms(), key=level.__getitem__, default=order[0])
            after[last].append(name)
            formulas.append(equivalence(atom(name), formula))
    logic = Logic([variable for name in order for variable in (name, *after[name])], budget)
    joint = logic.all_of(map(logic.compile, formulas))
    return Layers.of(logic.flatten([joint]))
