"""A world under trial factors for its stated probabilities, in the terms of `stated.py`."""

from typing import Any, NamedTuple

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.simulation.world.layers import Layers


class Statement(NamedTuple):
    """A stated probability, with the layers whose variables are true in its hits and misses."""

    hit: int
    miss: int
    probability: float

    def values(self) -> list[tuple[int, float]]:
        """Each of the two layers, with the value of φ in a state that makes its variable true."""
        return [(self.hit, 1 - self.probability), (self.miss, -self.probability)]


class Tilted:
    """The world of the weights `base`, with each state weighed by exp(Σ λ·φ) as well.

    Attributes:
        log_weights: The edges' weights, with those factors.
        log_z: ln Z, of the weight of all states together.
        means: The mean of each statement's φ.
        errors: For each statement, the log odds that it has now less those that are stated.
        misfit: The length of that vector.
    """

    def __init__(
        self, layers: Layers, base: list[Floats], statements: list[Statement], strengths: Floats
    ) -> None:
        self._layers, self._base, self._statements = layers, base, statements
        self._strengths = strengths  # λ
        self.log_weights = list(base)
        for statement, strength in zip(statements, strengths, strict=True):
            for level, value in statement.values():
                self.log_weights[level] = base[level] + [[0], [strength * value]]
        log_choices, self.log_z = layers.choices(self.log_weights)
        self._choices = list(map(np.exp, log_choices))
        self._flows: list[Floats] = []  # the probability of taking each edge
        reach: Any = np.ones(1)
        for successor, choice in zip(layers.successors, self._choices, strict=True):
            self._flows.append(choice * reach)
            reach = np.bincount(successor.ravel(), self._flows[-1].ravel())
        hits = np.array([self._flows[statement.hit][1].sum() for statement in statements])
        misses = np.array([self._flows[statement.miss][1].sum() for statement in statements])
        stated = np.array([statement.probability for statement in statements])
        self.means = (1 - stated) * hits - stated * misses
        with np.errstate(divide="ignore", invalid="ignore"):
            self.errors = np.log(hits) - np.log(misses) - (np.log(stated) - np.log1p(-stated))
        self.misfit = float(np.linalg.norm(self.errors))

    def moved(self, step: Floats) -> "Tilted":
        """The same world with `step` added to λ."""
        return Tilted(self._layers, self._base, self._statements, self._strengths + step)

    def mean_products(self) -> Floats:
        """The mean of φ_j·φ_k, for each pair of statements j and k."""
        count = len(self._statements)
        scored = {
            level: (k, value)
            for k, statement in enumerate(self._statements)
            for level, value in statement.values()
        }
        squares, with_later = np.zeros(count), np.zeros((count, count))
        # Going up: for each node, the mean of the part of each φ that is scored below it.
        below = np.zeros((len(self._layers.accepting), count))
        for level in reversed(range(min(scored), len(self._choices))):
            if_false, if_true = below[self._layers.successors[level]]
            if level in scored:
                k, value = scored[level]
                flow = self._flows[level][1]
                squares[k] += value**2 * flow.sum()
                with_later[k] += value * (flow @ if_true)
                if_true[:, k] += value
            choice = self._choices[level]
            below = choice[0, :, None] * if_false + choice[1, :, None] * if_true
        return with_later + with_later.T + np.diag(squares)
