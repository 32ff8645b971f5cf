"""A space whose dimensions are sampled states (Venhuizen, Crocker & Brouwer 2019)."""

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.core.defaults import defaults
from simcomp.simulation.space.space import comprehension_score, ratio

DEFAULT = defaults("space/subset")
MAX_PAIRS = 10_000  # of atoms; a larger world is matched on a random sample of its pairs


def subset(
    states: Bools,
    rng: np.random.Generator,
    *,
    dimensions: int = DEFAULT["dimensions"],
    swaps: int = DEFAULT["swaps"],
) -> Floats:
    """The states whose atom-to-atom comprehension scores best match those of the whole sample.

    It starts from `dimensions` random rows of `states`, and tries `swaps` times to exchange one.
    A swap is kept if it lowers the squared difference.
    """
    atoms = states.shape[1]
    pairs = rng.choice(atoms**2, min(atoms**2, MAX_PAIRS), replace=False)
    given, event = np.divmod(pairs, atoms)

    def counts(rows: Bools) -> tuple[Floats, Floats]:
        """How often each atom is true, and how often both atoms of each pair are."""
        columns = np.packbits(rows.T, axis=1)
        together = np.bitwise_count(columns[given] & columns[event]).sum(axis=1, dtype=float)
        return rows.sum(axis=0, dtype=float), together

    def scores(seen: Floats, together: Floats, size: int) -> Floats:
        """The comprehension score of each pair; 0 for an atom that is never seen."""
        conditional, prior = ratio(together, seen[given]), seen[event] / size
        return np.nan_to_num(comprehension_score(conditional, prior))

    target = scores(*counts(states), len(states))
    kept = states[rng.choice(len(states), dimensions, replace=len(states) < dimensions)]
    seen, together = counts(kept)
    error = np.square(scores(seen, together, dimensions) - target).sum()
    for out, new in rng.integers([dimensions, len(states)], size=(swaps, 2)):
        old, state = kept[out], states[new]
        new_seen = seen + state - old
        new_together = together + (state[given] & state[event]) - (old[given] & old[event])
        new_error = np.square(scores(new_seen, new_together, dimensions) - target).sum()
        if new_error < error:
            kept[out] = state
            seen, together, error = new_seen, new_together, new_error
    return kept.astype(float)
