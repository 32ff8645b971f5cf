"""A world given by observations: probability is relative frequency, and possible is observed."""

import math

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.simulation.logic.compiler import Logic
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.world.ordering import by_argument


class ObservedWorld:
    """The `World` of `observations` as (state, atom). `name` stands for them in messages."""

    def __init__(self, atoms: list[str], observations: Bools, name: str = "observations") -> None:
        self.scope = Scope.of(atoms, name)
        self.logic = Logic(by_argument(atoms))
        self.observations = observations
        self._distinct, self._counts = np.unique(observations, axis=0, return_counts=True)
        self.states = len(self._distinct)

    def probabilities(self, diagram: Diagram) -> Floats:
        """The share of the observations in which each formula of the diagram holds."""
        blocks = diagram.evaluate(list(self.scope.atoms), self._distinct.astype(float))
        counts = np.sum([values @ self._counts[rows] for rows, values in blocks], axis=0)
        return counts / len(self.observations)

    def sample(self, count: int, rng: np.random.Generator) -> Bools:
        """Every observation equally often, shuffled, in at least `count` rows."""
        rounds = math.ceil(count / len(self.observations))
        return rng.permutation(np.tile(self.observations, (rounds, 1)))

    def sample_given(self, diagram: Diagram, rng: np.random.Generator) -> Bools:
        """One of the observations in which the diagram's one formula holds."""
        blocks = diagram.evaluate(list(self.scope.atoms), self._distinct.astype(float))
        counts = np.concatenate([values[0] * self._counts[rows] for rows, values in blocks])
        return rng.choice(self._distinct, p=counts / counts.sum())
