"""Beliefs beside the world's exact probabilities."""

from itertools import combinations

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats
from simcomp.simulation.logic.formula import TRUE, Formula, conjunction
from simcomp.simulation.space.space import Space, ratio
from simcomp.simulation.world import World

MAX_PAIRS = 2_000  # enough for a steady correlation, and for a figure


def exact_and_believed(world: World, space: Space, formulas: list[Formula]) -> dict[str, Floats]:
    """Each formula's probability in the world, `exact`, and its belief in the space, `believed`."""
    diagram = world.logic.diagram(formulas)
    return {"exact": world.probabilities(diagram), "believed": space.of(diagram).mean(axis=1)}


def fidelity(world: World, space: Space) -> pd.DataFrame:
    """A table of `formula`, `kind`, `exact` and `believed`, for atoms and for their conjunctions.

    It has every atom, and every pair of atoms or, in a large world, a fixed sample of pairs.
    """
    atoms = list(world.scope.atoms.values())
    if len(atoms) ** 2 <= 2 * MAX_PAIRS:
        pairs = list(combinations(atoms, 2))
    else:
        drawn = np.random.default_rng(0).integers(len(atoms), size=(MAX_PAIRS, 2))
        pairs = [(atoms[a], atoms[b]) for a, b in np.unique(np.sort(drawn), axis=0) if a != b]
    formulas = atoms + [conjunction(pair) for pair in pairs]
    names = {
        "formula": list(map(str, formulas)),
        "kind": ["atom"] * len(atoms) + ["pair"] * len(pairs),
    }
    return pd.DataFrame(names | exact_and_believed(world, space, formulas))


# P(a | b) = P(a ∧ b) / P(b), and τ likewise
def conditional(
    world: World, space: Space, event: Formula, given: Formula = TRUE
) -> dict[str, float]:
    """The `exact` and the `believed` probability of `event`, if `given` holds. NaN if it cannot."""
    values = exact_and_believed(world, space, [conjunction([event, given]), given])
    return {kind: float(ratio(both[:1], both[1:])[0]) for kind, both in values.items()}
