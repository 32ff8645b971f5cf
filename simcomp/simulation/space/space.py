"""Situation vectors, and the beliefs that follow from them."""

from dataclasses import dataclass

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.simulation.logic.diagram import Diagram


@dataclass(frozen=True)
class Space:
    atoms: list[str]
    vectors: Floats  # column p is μ(p)

    def of(self, diagram: Diagram) -> Floats:
        """One row for each formula. Its mean is the belief τ in that formula."""
        return np.hstack([values for _, values in diagram.evaluate(self.atoms, self.vectors)])


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Undefined where the denominator is 0."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


# (τ(a|z) − τ(a)) / (1 − τ(a)) if belief rises, else (τ(a|z) − τ(a)) / τ(a)
def comprehension_score(conditional: Floats, prior: Floats) -> Floats:
    rises = (conditional > prior) & (prior < 1)
    return ratio(conditional - prior, np.where(rises, 1 - prior, prior))


# τ(a|z) = Σ_j μ_j(a)·μ_j(z) / Σ_j μ_j(z)
def comprehension(events: Floats, states: Floats) -> Floats:
    """How far each state (row) makes each event (column) understood, from −1 to 1."""
    conditional = ratio(states @ events.T, states.sum(axis=1, keepdims=True))
    return comprehension_score(conditional, events.mean(axis=1))
