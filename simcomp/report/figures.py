"""The figures of a single run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simcomp.report.style import BLUE, GREY, ORANGE, panels
from simcomp.stats.regression import correlations

MAX_POINTS = 20_000


def _dots(
    axes: Any, rows: pd.DataFrame, x: str, y: str, colour: str, crowd: int, label: str = ""
) -> None:
    style = {"ms": 1.5, "alpha": 0.3} if crowd > 2_000 else {"ms": 4, "alpha": 0.6}
    axes.plot(rows[x], rows[y], "o", color=colour, mew=0, label=label, **style)


def _thinned(table: pd.DataFrame) -> pd.DataFrame:
    return table.sample(MAX_POINTS, random_state=0) if len(table) > MAX_POINTS else table


def training_curve(curve: pd.DataFrame, facts: dict[str, Any]) -> Figure:
    figure, ((axes,),) = panels(size=(6.5, 3))
    axes.plot(curve["sentences"], curve["error"], marker=".", label="network")
    baseline, floor, criterion = facts["error_baseline"], facts["error_floor"], facts["criterion"]
    goal = baseline - criterion["gap_closed"] * (baseline - floor)
    goal = min(goal, curve["error"].iloc[0] * (criterion["error_share"] or np.inf))
    levels = (
        ("best constant", baseline, GREY, "--"),
        ("criterion", goal, ORANGE, "-"),
        ("ideal learner", floor, GREY, ":"),
    )
    for label, level, colour, dashes in levels:
        if level > 1e-12:
            axes.axhline(level, color=colour, ls=dashes, lw=1, label=label)
    axes.set(xlabel="sentences trained", ylabel="squared error at the last word", yscale="log")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(axis="x", nbins=5)
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_minor_formatter("")
    figure.legend(loc="outside right center")
    return figure


def believed_against_exact(
    beliefs: pd.DataFrame, words: pd.DataFrame | None = None, unit: str = ""
) -> Figure:
    views = [
        (beliefs[beliefs["kind"] == kind], "exact", "believed", f"{kind}s")
        for kind in ("atom", "pair")
    ]
    if words is not None:
        views.append((_thinned(words), "s_sem_exact", "s_sem", f"semantic surprisal, {unit}"))
    figure, (row,) = panels(1, len(views), (3 * len(views), 3))
    for axes, (rows, x, y, title) in zip(row, views, strict=True):
        _dots(axes, rows, x, y, BLUE, len(rows))
        axes.axline((0, 0), slope=1, color=GREY, lw=0.7)
        r = correlations(rows, [x, y])[0, 1]
        axes.set(xlabel="exact", ylabel="believed", title=f"{title}: r = {r:.3f}")
    return figure


def outcomes_against_predictors(
    table: pd.DataFrame, outcomes: Sequence[str], predictors: Sequence[str]
) -> Figure:
    """Impossible prefixes, if there are any, have a colour of their own."""
    table = _thinned(table)
    size = (2.1 * len(predictors) + 0.4, 2.1 * len(outcomes) + 0.4)
    figure, grid = panels(len(outcomes), len(predictors), size, sharex="col", sharey="row")
    impossible = table["possible"].eq(0).fillna(False) if "possible" in table else table.index < 0
    for row, outcome in zip(grid, outcomes, strict=True):
        row[0].set_ylabel(outcome)
        for axes, predictor in zip(row, predictors, strict=True):
            _dots(axes, table[impossible], predictor, outcome, ORANGE, len(table), "impossible")
            _dots(axes, table[~impossible], predictor, outcome, BLUE, len(table), "possible")
            axes.locator_params(nbins=4)
            axes.set_xlabel(predictor if outcome == outcomes[-1] else "")
    if impossible.any():
        key = figure.legend(handles=grid[0, 0].lines[::-1], loc="outside upper right", ncols=2)
        for handle in key.legend_handles:
            handle.set(alpha=1, markersize=5)  # type: ignore[union-attr]
    return figure
