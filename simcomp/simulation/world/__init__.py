"""Constraints and factors, or observations, as exact probabilities and samples."""

from typing import Protocol

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.simulation.logic.compiler import Logic
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.logic.scope import Scope


class World(Protocol):
    """What the rest of simcomp needs of a world: its names, its number of `states`, and these."""

    scope: Scope
    logic: Logic  # makes the diagrams that `probabilities` takes
    states: int

    def probabilities(self, diagram: Diagram) -> Floats:
        """The exact probability of each formula of a diagram that `logic` made."""

    def sample(self, count: int, rng: np.random.Generator) -> Bools:
        """At least `count` states: a row for each, and a column for each atom of the scope."""

    def sample_given(self, diagram: Diagram, rng: np.random.Generator) -> Bools:
        """One state, drawn from those in which the diagram's one formula holds. It is possible."""
