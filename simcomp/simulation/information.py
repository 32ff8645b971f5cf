"""Surprisal and entropy. A value with no definition is NaN."""

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.simulation.language.tree import PrefixTree
from simcomp.simulation.space.space import ratio


def log(values: Floats) -> Floats:
    """The natural logarithm; NaN for 0."""
    return np.log(np.where(values > 0, values, np.nan))


def x_log_x(values: Floats) -> Floats:
    """x·ln x, which is 0 at 0."""
    return values * np.log(np.maximum(values, np.finfo(float).smallest_subnormal))


# s(i+1) = ln P(w_1…i) − ln P(w_1…i+1)      Eqs. 1 and 3
def surprisal(tree: PrefixTree, probability: Floats) -> Floats:
    """Of each word, from a `probability` for each node of the tree."""
    return tree.drop(log(probability))


# H = −Σ (x/X)·ln(x/X) = ln X − Σ x·ln x / X, with X = Σ x
def entropy_from_sums(total: Floats, total_x_log_x: Floats) -> Floats:
    """The entropy of some weights x, scaled to sum to 1, from Σ x and Σ x·ln x."""
    return np.maximum(log(total) - ratio(total_x_log_x, total), 0)


def entropy(rows: Floats) -> Floats:
    """The entropy of each row, scaled to sum to 1."""
    return entropy_from_sums(rows.sum(axis=1), x_log_x(rows).sum(axis=1))
