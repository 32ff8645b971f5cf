"""Situation vectors, and the beliefs that follow from them."""

from dataclasses import dataclass

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.simulation.logic.diagram import Diagram


@dataclass(frozen=True)
class Space:
    """A situation space: the atoms' names, and their vectors as (dimension, atom)."""

    atoms: list[str]
    vectors: Floats  # column p is μ(p)

    def of(self, diagram: Diagram) -> Floats:
        """The vector of each formula of the diagram, as a row. Its mean is the belief τ in it."""
        return np.hstack([values for _, values in diagram.evaluate(self.atoms, self.vectors)])


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """The quotient, or NaN where the denominator is 0."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


# (τ(a|z) − τ(a)) / (1 − τ(a)) if belief rises, else (τ(a|z) − τ(a)) / τ(a)
def comprehension_score(conditional: Floats, prior: Floats) -> Floats:
    """How far a belief has moved from its `prior`: −1 to ruled out, 1 to certain."""
    rises = (conditional > prior) & (prior < 1)
    return ratio(conditional - prior, np.where(rises, 1 - prior, prior))


# τ(a|z) = Σ_j μ_j(a)·μ_j(z) / Σ_j μ_j(z)
def comprehension(events: Floats, states: Floats) -> Floats:
    """The comprehension score of each event (column) in each state (row).

    Both `events` and `states` hold one situation vector in each row.
    """
    conditional = ratio(states @ events.T, states.sum(axis=1, keepdims=True))
    return comprehension_score(conditional, events.mean(axis=1))
