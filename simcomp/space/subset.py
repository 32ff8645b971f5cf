"""A space whose dimensions are sampled states (Venhuizen, Crocker & Brouwer 2019)."""

import numpy as np

from simcomp.arrays import Bools, Floats
from simcomp.space.space import comprehension_score, ratio


def _scores(together: Floats, states: int) -> Floats:
    """Atom-to-atom comprehension from counts of co-occurrence; 0 for an atom never seen."""
    seen = together.diagonal()
    return np.nan_to_num(comprehension_score(ratio(together, seen[:, None]), seen / states))


def subset(
    states: Bools, rng: np.random.Generator, *, dimensions: int = 150, swaps: int = 5000
) -> Floats:
    """The states whose comprehension scores best match those of the whole sample.

    From a random subset, a swap of one state is kept if it lowers the squared difference.
    """
    rows = states.astype(float)
    target = _scores(rows.T @ rows, len(rows))
    kept = rows[rng.choice(len(rows), dimensions, replace=len(rows) < dimensions)]
    together = kept.T @ kept
    error = np.square(_scores(together, dimensions) - target).sum()
    for out, new in rng.integers([dimensions, len(rows)], size=(swaps, 2)):
        trial = together + np.outer(rows[new], rows[new]) - np.outer(kept[out], kept[out])
        if (trial_error := np.square(_scores(trial, dimensions) - target).sum()) < error:
            kept[out], together, error = rows[new], trial, trial_error
    return kept
