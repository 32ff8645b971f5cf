"""Orders of atoms to try. A diagram is small when atoms that share laws are neighbours."""

from collections.abc import Iterator

import numpy as np

from simcomp.simulation.logic.formula import Formula
from simcomp.simulation.logic.scope import arguments

FADING = 0.9  # of an atom's pull, with each atom that is placed after it


def by_argument(atoms: list[str], position: int = 0) -> list[str]:
    """The atoms grouped by the individual at that `position` among their arguments."""
    groups: dict[str, list[str]] = {}
    for name in atoms:
        individuals = arguments(name) or [name]
        groups.setdefault(individuals[position], []).append(name)
    return [name for group in groups.values() for name in group]


def _by_ties(atoms: list[str], formulas: list[Formula]) -> list[str]:
    """Next comes the atom most tied to the recent ones. A short formula is a strong tie."""
    index = {name: j for j, name in enumerate(atoms)}
    ties = np.zeros((len(atoms), len(atoms)), np.float32)
    for formula in formulas:
        for part in formula.operands if formula.operator == "and" else [formula]:
            among = [index[name] for name in part.atoms()]
            ties[np.ix_(among, among)] += 1 / max(1, len(among)) ** 2
    np.fill_diagonal(ties, 0)
    total = ties.sum(axis=1) + 1e-9  # never 0
    pull = -1e-6 * total.astype(float)  # while nothing pulls, the least tied atom comes first
    order = []
    for _ in atoms:
        j = int(pull.argmax())
        order.append(j)
        pull = FADING * pull + ties[j] / total
        pull[j] = -np.inf
    return [atoms[j] for j in order]


def candidates(atoms: list[str], formulas: list[Formula]) -> Iterator[list[str]]:
    """Orders of the atoms that may suit laws over these formulas, the likeliest first."""
    yield by_argument(atoms)
    yield _by_ties(atoms, formulas)
    yield by_argument(atoms, -1)
    yield atoms
