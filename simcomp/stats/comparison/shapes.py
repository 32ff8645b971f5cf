"""What a fit says word by word, and the shape of a predictor's effect."""

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats
from simcomp.stats.comparison.design import Design
from simcomp.stats.comparison.fitting import Fit

BINS = 10


def residuals(design: Design, columns: Floats, fitted: Fit) -> pd.Series:
    """For each word that is used, the mean of what the slopes and the participants' intercepts
    leave of the outcome, in the outcome's unit."""
    residual = columns @ fitted.to_residual
    if design.groups:
        residual -= fitted.participant_intercepts[design.groups.factors[1]]
    return pd.Series(residual * design.outcome_scale).groupby(design.word).mean()


def shape(design: Design, predictor: str, slope: float, residual: pd.Series) -> pd.DataFrame:
    """The outcome against the predictor with all else taken out (partial residuals).

    Returns:
        For each tenth of the words, by the predictor: its mean `value`, the mean `effect` on the
        outcome with its `se` across words, what the straight `line` gives, and the `words`.
    """
    value = pd.Series(design.values(predictor)).groupby(design.word).mean()
    line = np.nan_to_num(slope) * (value - value.mean())
    points = pd.DataFrame({"value": value, "effect": line + residual, "line": line})
    bins = points.groupby((value.rank(method="min") - 1) * BINS // len(value))
    return bins.mean().assign(se=bins["effect"].sem(), words=bins.size())
