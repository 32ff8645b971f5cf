"""A space of sampled states in which every possible sentence is true somewhere."""

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.errors import InputError
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.space.space import Space
from simcomp.simulation.world import World


def covered(
    vectors: Floats, world: World, situations: Diagram, rng: np.random.Generator, limit: int
) -> Floats:
    """The `vectors` of sampled states, and a further state for each possible situation they lack.

    That state is drawn from the world, given the situation. The rarest come first, because their
    states often serve others too. Needing over `limit` states in all is an `InputError`.
    """
    atoms, states = list(world.scope.atoms), list(vectors)
    probability = world.probabilities(situations)
    lacking = (probability > 0) & ~Space(atoms, vectors).of(situations).any(axis=1)
    rarest_first = np.flatnonzero(lacking)[np.argsort(probability[lacking], kind="stable")]
    left = situations.select(situations.roots[rarest_first])
    while len(left.roots):
        if len(states) >= limit:
            raise InputError(
                f"space=covering needs over {limit:,} dimensions for this language. "
                "Use fewer sentences, or space=subset."
            )
        states.append(world.sample_given(left.select(left.roots[:1]), rng))
        holds = Space(atoms, states[-1][None]).of(left)[:, 0]
        left = left.select(left.roots[holds == 0])
    return np.array(states, float)
