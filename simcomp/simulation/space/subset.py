"""A space whose dimensions are sampled states (Venhuizen, Crocker & Brouwer 2019)."""

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.simulation.space.space import comprehension_score, ratio

MAX_PAIRS = 10_000  # of atoms; a larger world is matched on a random sample of its pairs


def subset(
    states: Bools, rng: np.random.Generator, *, dimensions: int = 150, swaps: int = 5000
) -> Floats:
    """The states whose atom-to-atom comprehension scores best match those of the whole sample.

    From a random subset, a swap of one state is kept if it lowers the squared difference.
    """
    atoms = states.shape[1]
    given, event = np.divmod(rng.choice(atoms**2, min(atoms**2, MAX_PAIRS), replace=False), atoms)

    def counts(rows: Bools) -> tuple[Floats, Floats]:
        columns = np.packbits(rows.T, axis=1)
        together = np.bitwise_count(columns[given] & columns[event]).sum(axis=1, dtype=float)
        return rows.sum(axis=0, dtype=float), together

    def scores(seen: Floats, together: Floats, size: int) -> Floats:
        """0 for an atom that is never seen."""
        return np.nan_to_num(comprehension_score(ratio(together, seen[given]), seen[event] / size))

    target = scores(*counts(states), len(states))
    kept = states[rng.choice(len(states), dimensions, replace=len(states) < dimensions)]
    seen, together = counts(kept)
    error = np.square(scores(seen, together, dimensions) - target).sum()
    for out, new in rng.integers([dimensions, len(states)], size=(swaps, 2)):
        old, state = kept[out], states[new]
        trial = (
            seen + state - old,
            together + (state[given] & state[event]) - (old[given] & old[event]),
        )
        if (trial_error := np.square(scores(*trial, dimensions) - target).sum()) < error:
            kept[out], (seen, together), error = state, trial, trial_error
    return kept.astype(float)
