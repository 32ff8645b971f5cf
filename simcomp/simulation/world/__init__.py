"""Constraints and factors, or observations, as exact probabilities and samples."""

from typing import Protocol

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.simulation.logic.compiler import Logic
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.logic.scope import Scope


class World(Protocol):
    scope: Scope
    logic: Logic  # makes the diagrams that `probabilities` takes
    states: int

    def probabilities(self, diagram: Diagram) -> Floats:
        """The exact probability of each root."""

    def sample(self, count: int, rng: np.random.Generator) -> Bools:
        """One row for each state, one column for each atom of the scope."""
