"""Gains on held-out sentences or texts, their intervals, and the paired test between predictors."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from simcomp.core.arrays import Floats
from simcomp.stats.comparison.design import Design
from simcomp.stats.comparison.fitting import Fit, fit, log_densities

FOLDS = 10
FLIPS = 2**13  # random permutations; up to 13 units, these are all that there are
AT_ONCE = 2**8  # of them, which bounds the memory
PAIR_COLUMNS = ["predictor", "other", "difference", "p"]


def held_out(design: Design, columns: Floats, whole: Fit) -> Floats:
    """Each unit's log-likelihood under a fit to the other folds. `whole` is the fit to all rows.

    It is NaN if a fold leaves too few words to fit.
    """
    units, groups = design.unit.max() + 1, design.groups
    fold = (np.random.default_rng(0).permutation(units) % FOLDS)[design.unit]
    densities = np.empty(len(columns))
    for number in range(min(FOLDS, units)):
        unseen = fold == number
        words_seen = np.count_nonzero(np.bincount(design.word[~unseen]))
        if words_seen < columns.shape[1]:
            return np.full(units, np.nan)
        of_seen, of_unseen = (groups.take(~unseen), groups.take(unseen)) if groups else (None, None)
        fitted = fit(columns[~unseen], of_seen, whole)
        densities[unseen] = log_densities(fitted, columns[unseen], of_unseen)
    return np.bincount(design.unit, densities).astype(float)


def interval(gains: Floats) -> tuple[float, float]:
    """The 95% t interval of the sum of the units' gains."""
    if len(gains) < 2:
        return np.nan, np.nan
    half = stdtrit(len(gains) - 1, 0.975) * gains.std(ddof=1) * np.sqrt(len(gains))
    return gains.sum() - half, gains.sum() + half


def paired_tests(gains: dict[str, Floats]) -> pd.DataFrame:
    """For each two predictors, the `difference` of their held-out gains, and how often it is as
    large, either way, when the two change places in a random half of the units."""
    names, by_unit = list(gains), np.column_stack(list(gains.values()))
    totals = np.concatenate([signs @ by_unit for signs in _signs(len(by_unit))])
    rows = []
    for first, second in combinations(range(len(names)), 2):
        differences = totals[:, first] - totals[:, second]
        observed = differences[0]
        p = np.mean(abs(differences) >= abs(observed) - 1e-9)  # rounding must not break a tie
        rows.append((names[first], names[second], observed, p if np.isfinite(observed) else np.nan))
    return pd.DataFrame(rows, columns=PAIR_COLUMNS)


def _signs(units: int) -> Iterator[Floats]:
    """Rows of +1 and −1, a column for each unit. The first row changes nothing."""
    if 2 ** int(units) <= FLIPS:
        binary_digits = np.arange(2**units)[:, None] >> np.arange(units) & 1
        yield 1.0 - 2 * binary_digits
        return
    yield np.ones((1, units))
    rng = np.random.default_rng(0)
    for _ in range(FLIPS // AT_ONCE):
        yield rng.choice([1.0, -1.0], (AT_ONCE, units))
