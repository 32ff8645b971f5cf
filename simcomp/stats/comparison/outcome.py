"""All predictors against one outcome."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from simcomp.stats.comparison.design import Columns, Design
from simcomp.stats.comparison.fitting import Fit, fit
from simcomp.stats.comparison.held_out import held_out, interval, paired_tests
from simcomp.stats.comparison.robust import Slope, slope_test
from simcomp.stats.comparison.shapes import residuals, shape

UNDECIDED = Slope(*[np.nan] * len(Slope._fields))  # of a column that repeats the baseline


def one_outcome(design: Design) -> dict[str, pd.DataFrame]:
    """This outcome's part of each table of a `Comparison`."""
    baseline = fit(design.baseline, design.groups)
    baseline_held_out = held_out(design, design.baseline, baseline)
    people = _word_means(design, baseline)
    profile = design.aligned.texts.words.loc[people.index, ["sentence_id", "position"]].assign(
        people=people, baseline=people - residuals(design, design.baseline, baseline)
    )
    rows, slopes, shapes, profiles, gains = [], [], [], [], {}
    for name in design.terms.predictors:
        columns = design.with_predictor(name)
        fitted, gains[name] = baseline, np.zeros(len(baseline_held_out))
        if columns.added:
            fitted = fit(columns.values, design.groups, baseline)
            gains[name] = held_out(design, columns.values, fitted) - baseline_held_out
        own = _slopes(design, columns, fitted)
        gain = max(fitted.loglik - baseline.loglik, 0.0)
        low, high = interval(gains[name])
        rows.append(
            {
                "predictor": name,
                "n": len(design.word),
                "delta_loglik": gain,
                "delta_loglik_cv": gains[name].sum(),
                "slope": own["slope"][0],
                "se": own["se"][0],
                "p": np.minimum(own["p"].min() * len(columns.added), 1),  # Bonferroni
                "se_robust": own["se_robust"][0],
                "p_model": _model_test(design, columns, gain),
                "cv_low": low,
                "cv_high": high,
            }
        )
        residual = residuals(design, columns.values, fitted)
        profiles.append(profile.assign(predicted=people - residual))
        slopes.append(own.reset_index(names="words_back"))
        shapes.append(shape(design, name, own["slope"][0], residual))

    left_out = pd.DataFrame(design.left_out.items(), columns=["reason", "rows"])
    return {
        "table": pd.DataFrame(rows),
        "slopes": _by_predictor(design, slopes),
        "pairs": paired_tests(gains),
        "left_out": left_out.astype({"rows": int}),
        "shapes": _by_predictor(design, shapes),
        "profiles": _by_predictor(design, profiles),
        "methods": _method(design),
    }


def _slopes(design: Design, columns: Columns, fitted: Fit) -> pd.DataFrame:
    """A row for the word itself, then one for each previous word."""
    slopes = [UNDECIDED] * (design.terms.spillover + 1)
    first = design.baseline.shape[1] - 1
    for column, (back, divisor) in enumerate(columns.added, first):
        scale = design.outcome_scale / divisor
        slopes[back] = slope_test(design, columns.values, fitted, column, scale)
    return pd.DataFrame(slopes)


def _model_test(design: Design, columns: Columns, gain: float) -> float:
    """What R's anova gives: the F test for least squares, the likelihood ratio for a mixed fit."""
    added, (n, width) = len(columns.added), columns.values.shape
    if not added:
        return np.nan
    if design.groups:
        return chdtrc(added, 2 * gain)
    df = n - (width - 1)
    return fdtrc(added, df, np.expm1(2 * gain / n) * df / added)


def _word_means(design: Design, baseline: Fit) -> pd.Series:
    """The outcome at each word, less the intercepts of the participants who read it."""
    outcome = design.values(design.outcome)
    if design.groups:
        intercepts = baseline.participant_intercepts * design.outcome_scale
        outcome = outcome - intercepts[design.groups.factors[1]]
    return pd.Series(outcome).groupby(design.word).mean()


def _by_predictor(design: Design, tables: list[pd.DataFrame]) -> pd.DataFrame:
    """A table for each predictor as one, with a first column that names the predictor."""
    joined = pd.concat(tables, keys=design.terms.predictors, names=["predictor"])
    return joined.reset_index("predictor")


def _method(design: Design) -> pd.DataFrame:
    """One row that says what was fitted and held out."""
    method = {
        "fit": "mixed" if design.groups else "least squares",
        "rows": len(design.word),
        "words": len(np.unique(design.word)),
        "participants": design.groups.sizes[1] if design.groups else pd.NA,
        "held_out_by": design.unit_name,
        "units": design.unit.max() + 1,
    }
    return pd.DataFrame([method]).astype({"participants": "Int64"})
