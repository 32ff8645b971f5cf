"""Surprisal and entropy. A value with no definition is NaN."""

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.simulation.language.tree import PrefixTree
from simcomp.simulation.space.space import ratio


def log(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def x_log_x(values: Floats) -> Floats:
    return values * np.log(np.maximum(values, 5e-324))


# s(i+1) = ln P(w_1…i) − ln P(w_1…i+1)      Eqs. 1 and 3
def surprisal(tree: PrefixTree, probability: Floats) -> Floats:
    return tree.drop(log(probability))


# H = −Σ (x/X)·ln(x/X) = ln X − Σ x·ln x / X, with X = Σ x
def entropy_from_sums(total: Floats, total_x_log_x: Floats) -> Floats:
    return np.maximum(log(total) - ratio(total_x_log_x, total), 0)


def entropy(rows: Floats) -> Floats:
    """Of each row, scaled to sum to 1."""
    return entropy_from_sums(rows.sum(axis=1), x_log_x(rows).sum(axis=1))
