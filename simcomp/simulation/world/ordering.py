"""Orders of atoms to try. A diagram is small when atoms that share laws are neighbours."""

from collections.abc import Iterator

import numpy as np

from simcomp.simulation.logic.formula import Formula
from simcomp.simulation.logic.scope import arguments


def by_argument(atoms: list[str], position: int = 0) -> list[str]:
    """Everything about one individual, then everything about the next."""
    groups: dict[str, list[str]] = {}
    for name in atoms:
        groups.setdefault((arguments(name) or [name])[position], []).append(name)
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
    total = ties.sum(axis=1) + 1e-9
    pull, order = -1e-6 * total.astype(float), []
    for _ in atoms:
        order.append(j := int(pull.argmax()))
        pull = 0.9 * pull + ties[j] / total
        pull[j] = -np.inf
    return [atoms[j] for j in order]


def candidates(atoms: list[str], formulas: list[Formula]) -> Iterator[list[str]]:
    yield by_argument(atoms)
    yield _by_ties(atoms, formulas)
    yield by_argument(atoms, -1)
    yield atoms
