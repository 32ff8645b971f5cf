"""The figures of a regression, on one run or many."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simcomp.errors import InputError
from simcomp.report.labels import Labels, label, unit_of
from simcomp.report.style import (
    BLUE,
    CROWD,
    ORANGE,
    in_style,
    panels,
    scatter,
    set_margins,
    wrapped_panels,
)
from simcomp.stats.columns import names, numbers, require
from simcomp.stats.pooling import TOTAL, with_totals

MAX_SETTINGS = 40  # in a figure, which then fills a page
SETTING_WIDTH = 32  # letters on one line of a setting's name
PANELS_IN_A_ROW = 6  # more would be too narrow to read
SUBSETS = {"all": (ORANGE, "o", -0.17), "possible": (BLUE, "s", 0.17)}  # colour, mark, offset


@in_style
def outcomes_against_predictors(
    words: pd.DataFrame,
    outcomes: str | Sequence[str],
    predictors: str | Sequence[str],
    unit: str | None = None,
    labels: Labels = None,
) -> Figure:
    """A scatter plot for each outcome and predictor. Impossible prefixes have their own colour.

    Args:
        words: A run's `words`, what `read` gave, or any table with these columns.
        outcomes: A row of panels for each.
        predictors: A column of panels for each.
        unit: That of information, if the table does not state it.
        labels: Your own names for columns.
    """
    outcomes, predictors, unit = names(outcomes), names(predictors), unit or unit_of(words)
    require(words, [*outcomes, *predictors], "The figure needs")
    impossible = np.zeros(len(words), bool)
    if "possible" in words:
        impossible = words["possible"].eq(0).fillna(False).to_numpy(bool)
    top = 0.35 if impossible.any() else 0.2
    size = (2 * len(predictors) + 1, 1.9 * len(outcomes) + 0.6 + top)
    figure, grid = panels(len(outcomes), len(predictors), size, sharex="col", sharey="row")
    set_margins(figure, left=0.9, bottom=0.7, right=0.2, top=top, gap=0.25)
    groups = {"impossible": (impossible, ORANGE), "possible": (~impossible, BLUE)}
    for row, outcome in zip(grid, outcomes, strict=True):
        row[0].set_ylabel(label(outcome, unit, labels, width=26))
        for axes, predictor in zip(row, predictors, strict=True):
            x, y = numbers(words, predictor), numbers(words, outcome)
            for name, (own, colour) in groups.items():
                scatter(axes, x[own], y[own], colour, len(words) > CROWD, f"{name} prefixes")
            axes.locator_params(nbins=3)
    for axes, predictor in zip(grid[-1], predictors, strict=True):
        axes.set_xlabel(label(predictor, unit, labels, width=26))
    for axes in grid[:, 1:].flat:
        axes.yaxis.set_label_coords(0, 0)  # or a place is worked out for the label that it lacks
    if impossible.any():
        key = figure.legend(handles=grid[0, 0].lines[::-1], loc="upper right", ncols=2)
        for handle in key.legend_handles:
            handle.set(alpha=1, markersize=5, rasterized=False)  # type: ignore[union-attr]
    return figure


@in_style
def stepwise_plot(fits: pd.DataFrame, labels: Labels = None) -> Figure:
    """Bars for each predictor's gain in R² as it entered, and its share over all orders of entry.

    Args:
        fits: What `stats.stepwise` gave, or one run's `regression`: that gets a panel for each
            outcome and subset, all on one scale.
        labels: Your own names for columns.
    """
    require(fits, ["predictor", "r2_added", "share"], "A stepwise table needs")
    keys = [key for key in ("outcome", "subset") if key in fits]
    if fits.duplicated([*keys, "predictor"]).any():
        raise InputError(
            "These are the fits of several runs. Choose one, or use shares_by_setting."
        )
    parts = list(fits.groupby(keys, sort=False)) if keys else [((), fits)]
    each = 4.6, 0.5 + 0.32 * fits["predictor"].nunique()
    figure, grid = wrapped_panels(len(parts), 2, each, (0, 0.5), sharex=True)
    for axes, (key, fit) in zip(grid, parts, strict=True):
        y = np.arange(len(fit))
        axes.barh(y - 0.19, fit["r2_added"], 0.38, color=BLUE, label="gain as it entered")
        axes.barh(
            y + 0.19, fit["share"], 0.38, color=ORANGE, label="share: mean gain over all orders"
        )
        axes.set_yticks(y, [label(name, None, labels, width=30) for name in fit["predictor"]])
        axes.set_ylim(len(fit) - 0.4, -0.6)
        title = [
            label(part, None, labels) if k == "outcome" else f"{part} rows"
            for k, part in zip(keys, key, strict=True)
        ]
        axes.set_title(", ".join(title), y=1)
    for axes in grid[-2:]:
        axes.set(xlabel="R²", xlim=(0, None))
    figure.legend(handles=grid[0].containers, loc="outside upper right", ncols=2)
    return figure


@in_style
def shares_by_setting(regression: pd.DataFrame, outcome: str, labels: Labels = None) -> Figure:
    """R² and each predictor's share of it, all on one scale, for the first 40 settings.

    There is a dot for each run, and a bar at the median.

    Args:
        regression: The table of that name from `simcomp.regress_runs`.
        outcome: Which of its outcomes to draw.
        labels: Your own names for columns.
    """
    require(regression, ["run", "subset", "outcome", "share"], "A table of regressions needs")
    own = regression[regression["outcome"] == outcome]
    if own.empty:
        known = ", ".join(regression["outcome"].unique())
        raise InputError(f"There is no outcome '{outcome}'. Choose one of: {known}.")
    strongest = own.groupby("predictor")["share"].median().sort_values(ascending=False)
    predictors = [TOTAL, *strongest.index]
    shares = with_totals(own if "setting" in own else own.assign(setting="base"))
    settings = list(shares["setting"].unique()[:MAX_SETTINGS])
    shares = shares[shares["setting"].isin(settings)]
    ticks = [textwrap.fill(setting, SETTING_WIDTH) for setting in settings]
    lines = max(tick.count("\n") + 1 for tick in ticks)
    each = 1.3, 0.6 + len(settings) * (0.24 + 0.12 * lines)
    margins = 0.5 + 0.075 * min(SETTING_WIDTH, max(map(len, settings))), 0.7
    shared = {"sharex": True, "sharey": True}
    figure, grid = wrapped_panels(len(predictors), PANELS_IN_A_ROW, each, margins, **shared)
    figure.set_figwidth(max(figure.get_figwidth(), 4.5))  # room for the label under the panels
    both = shares["subset"].nunique() > 1
    for axes, predictor in zip(grid, predictors, strict=True):
        for subset, part in shares[shares["predictor"] == predictor].groupby("subset"):
            colour, mark, offset = SUBSETS[subset]
            y = part["setting"].map(settings.index) + (offset if both else 0)
            dots: dict[str, Any] = {
                "ms": 4,
                "mew": 0,
                "alpha": 0.6,
                "color": colour,
                "clip_on": False,
            }
            axes.plot(part["share"], y, mark, label=f"{subset} rows", **dots)
            medians = part["share"].groupby(y).median()
            axes.plot(medians, medians.index, "|", ms=9, color="black", clip_on=False)
        axes.set_title(
            label(predictor, None, {TOTAL: "All predictors", **(labels or {})}, 17), y=1, size=9
        )
        axes.grid(axis="x", color="#e8e8e8")
    first = grid[0]
    first.set(xlim=(0, None), ylim=(len(settings) - 0.5, -0.5))
    first.locator_params(axis="x", nbins=3)
    first.set_yticks(range(len(settings)), ticks)
    figure.supxlabel(f"Variance explained (R²): {label(outcome, None, labels)}", size=9)
    if both:
        figure.legend(*first.get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure
