"""The test of a slope, for rows that are not independent.

A regression's own standard error takes what it leaves unexplained to be independent from word to
word. But a sentence's words are slow or fast together, a word that recurs is misjudged alike each
time, and participants differ in their slopes. Each makes that error too small.

A slope is a weighted sum of the outcomes, b = Σ wᵢ yᵢ. So its variance, when rows may depend on
each other within the clusters g of some grouping, is estimated from the residuals r as

    V = Σ_g (Σ_{i∈g} wᵢ rᵢ)² / (1 − L_g)²        L_g: the cluster's share of Σ wᵢ²

which is about how far the slope moves as each cluster is left out (the jackknife). The three
groupings are added without counting anything twice:

    V = V(units) + [V(word types) − V(words)]₊ + [V(participants) − V(rows)]₊

The result is never taken to be less than the regression's own variance.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from simcomp.core.arrays import Floats, Ints
from simcomp.stats.comparison.design import Design
from simcomp.stats.comparison.fitting import Fit

ALONE = 1 - 1e-9  # a cluster with this share of the weight is all the evidence there is


class Slope(NamedTuple):
    """A slope; its standard error as lm or lme4 gives it; and the robust error, with its test."""

    slope: float
    se: float
    se_robust: float
    df: float
    p: float


def slope_test(design: Design, columns: Floats, fitted: Fit, column: int, scale: float) -> Slope:
    """Test the slope of one of the `columns` of a fit. `scale` restores the data's own units."""
    picked = np.append(fitted.unscaled[column], 0)  # turns the columns into this slope's weights
    weights, residual = columns @ picked, columns @ fitted.to_residual
    words = len(np.unique(design.word))
    df_model = words - len(fitted.slopes)
    variance = fitted.variance * fitted.unscaled[column, column]
    unbiased = variance * words / df_model

    parts = []  # each a variance and its degrees of freedom
    if design.groups is None:
        variance = unbiased
    else:
        word, participant = design.groups.factors
        of_words, of_participants = fitted.intercepts
        weights -= (of_words @ picked)[word] + (of_participants @ picked)[participant]
        residual -= fitted.participant_intercepts[participant]
        within_words = residual - (of_words @ fitted.to_residual)[word]
        excess = _excess(weights, within_words, participant, np.arange(len(word)))
        parts.append((excess, _freedom(_sums(participant, weights**2))))
    # A word that is misjudged alike each time moves the slope by the sum of its weights, so a few
    # frequent words can decide it.
    types = design.word_type
    sizes = _sums(types, weights) ** 2 + _sums(types, weights**2)
    parts.append((_excess(weights, residual, types, design.word), _freedom(sizes)))
    by_unit = np.maximum(_clustered(weights, residual, design.unit), 1e-12 * unbiased)  # never 0
    parts.append((by_unit, _freedom(_sums(design.unit, weights**2))))

    robust = sum(part for part, _ in parts)
    df = np.minimum(robust**2 / sum(part**2 / df for part, df in parts), df_model)  # Satterthwaite
    se_robust = np.sqrt(np.maximum(robust, unbiased))
    slope = fitted.slopes[column]
    p = 2 * stdtr(df, -abs(slope) / se_robust)
    return Slope(slope * scale, np.sqrt(variance) * scale, se_robust * scale, df, p)


def _clustered(weights: Floats, residual: Floats, cluster: Ints) -> float:
    """V, or NaN if one cluster has all the weight."""
    share = _sums(cluster, weights**2) / (weights @ weights)
    if share.max() > ALONE:
        return np.nan
    sums = _sums(cluster, weights * residual)
    sums -= share * sums.sum()
    return (sums**2 / (1 - share) ** 2).sum()


def _excess(weights: Floats, residual: Floats, cluster: Ints, inner: Ints) -> float:
    """What dependence within each `cluster` adds to that within the `inner` groups in it."""
    return np.fmax(_clustered(weights, residual, cluster) - _clustered(weights, residual, inner), 0)


def _freedom(sizes: Floats) -> float:
    """One less than the number of equal clusters that tell as much as those of these sizes."""
    return max(sizes.sum() ** 2 / (sizes @ sizes) - 1, 1 - ALONE)


def _sums(cluster: Ints, values: Floats) -> Floats:
    return np.bincount(cluster, values).astype(float)
