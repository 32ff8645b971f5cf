"""Figures of a comparison with people: the gains, the shapes of the effects, and one sentence."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simcomp.core.measure import axis_label
from simcomp.errors import InputError, nearest
from simcomp.report.profiles import label_words
from simcomp.report.style import BLUE, GREY, in_style, panels, wrapped_panels
from simcomp.stats.comparison.tables import Comparison

IN_A_ROW = 4  # panels; more would be too narrow to read on a page


def predictor_label(column: str, unit: str | None = None) -> str:
    """MODEL:MEASURE as "MODEL: Label (unit)". A column of the data keeps its name."""
    model, _, measure = column.rpartition(":")
    return f"{model}: {axis_label(measure, unit)}" if model else column


@in_style
def gains(table: pd.DataFrame) -> Figure:
    """A panel for each outcome: each predictor's gain, and its held-out gain with a 95% interval.

    Args:
        table: What `simcomp.stats.compare` gives, or the `table` of a `Comparison`.
    """
    place = {name: y for y, name in enumerate(table["predictor"].unique())}
    outcomes = table.groupby("outcome", sort=False)
    each = 2.7, 0.9 + 0.28 * len(place)
    figure, grid = wrapped_panels(len(outcomes), IN_A_ROW, each, (2.5, 0.3), sharey=True)
    for axes, (outcome, own) in zip(grid, outcomes, strict=True):
        y, reach = own["predictor"].map(place), own["cv_high"] - own["delta_loglik_cv"]
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.plot(own["delta_loglik"], y, "o", ms=7, color=GREY, mfc="none", label="all rows")
        label = "held out, with 95% interval"
        axes.errorbar(own["delta_loglik_cv"], y, xerr=reach, fmt="o", ms=4, color=BLUE, label=label)
        axes.set(title=str(outcome), xlabel="Gain in log-likelihood (nats)")
    grid[0].set_yticks(range(len(place)), [predictor_label(name) for name in place])
    grid[0].set_ylim(len(place) - 0.4, -0.6)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


@in_style
def effect_shapes(comparison: Comparison, outcome: str | None = None) -> Figure:
    """A panel for each predictor: the outcome's mean in ten groups of words, and the fitted line.

    The words are grouped by the predictor's value, and the other terms of the regression are
    subtracted. `outcome` is by default the first.
    """
    outcome = _outcome(comparison, outcome)
    shapes = comparison.shapes[comparison.shapes["outcome"] == outcome]
    predictors = shapes.groupby("predictor", sort=False)
    figure, grid = wrapped_panels(len(predictors), IN_A_ROW, (2.7, 2.3), (1, 0.3), sharey=True)
    for axes, (predictor, own) in zip(grid, predictors, strict=True):
        axes.plot(own["value"], own["line"], color=GREY, linewidth=1)
        axes.errorbar(own["value"], own["effect"], 1.96 * own["se"], fmt="o", ms=4, color=BLUE)
        axes.set_xlabel(predictor_label(predictor, comparison.unit).replace(": ", ":\n", 1))
    for axes in grid[::IN_A_ROW]:
        axes.set_ylabel(f"Effect on {outcome}")
    return figure


@in_style
def sentence_profiles(
    comparison: Comparison,
    sentence: str | int = 1,
    outcome: str | None = None,
    predictor: str | None = None,
) -> Figure:
    """One sentence: what people did at each word and what the regressions predict, above the
    predictor's own values.

    Args:
        comparison: What `simcomp.compare_models` gave.
        sentence: The sentence as written, or its `sentence_id` in `comparison.words`.
        outcome: By default the first.
        predictor: By default the first.
    """
    outcome = _outcome(comparison, outcome)
    predictor = _one_of(comparison.table["predictor"], predictor, "predictor")
    words = comparison.words
    found = words[words["sentence" if isinstance(sentence, str) else "sentence_id"] == sentence]
    if found.empty:
        hint = nearest(str(sentence), words["sentence"].unique())
        raise InputError(f"The comparison has no sentence {sentence!r}.{hint}")
    words = found[found["sentence_id"] == found["sentence_id"].iloc[0]]
    profiles = profiles_of(comparison, outcome, predictor).iloc[words.index]

    size = (min(11, max(6.5, 0.45 * len(words))), 4.2)
    figure, [[top], [bottom]] = panels(2, 1, size, sharex=True, height_ratios=[2, 1])
    x = words["position"]
    top.plot(x, profiles["people"], "o-", color="black", label="people")
    top.plot(x, profiles["baseline"], ".--", color=GREY, label="baseline")
    top.plot(x, profiles["predicted"], ".-", color=BLUE, label=f"with {predictor_label(predictor)}")
    top.set_ylabel(outcome)
    bottom.bar(x, words[predictor].replace([np.inf, -np.inf], np.nan), color=BLUE)
    bottom.set_title(predictor_label(predictor, comparison.unit), loc="left")
    label_words(bottom, words)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def profiles_of(comparison: Comparison, outcome: str, predictor: str) -> pd.DataFrame:
    """One fit's `profiles`, with a row for every one of the comparison's `words`."""
    profiles = comparison.profiles
    own = profiles[profiles["outcome"].eq(outcome) & profiles["predictor"].eq(predictor)]
    return comparison.words[["sentence_id", "position"]].merge(own, how="left")


def _outcome(comparison: Comparison, name: str | None) -> str:
    return _one_of(comparison.table["outcome"], name, "outcome")


def _one_of(column: pd.Series, name: str | None, kind: str) -> str:
    known = list(column.unique())
    if name is not None and name not in known:
        raise InputError(f"The comparison has no {kind} '{name}'. It has: {', '.join(known)}.")
    return name or known[0]
