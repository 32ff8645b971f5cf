"""The figures of a run's training and of its situation space."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from simcomp.report.labels import label
from simcomp.report.style import BLUE, CROWD, GREY, ORANGE, in_style, panels, scatter, set_margins
from simcomp.stats.columns import numbers
from simcomp.stats.regression import correlations

ZERO = 1e-12  # an error below this is rounding, and has no place on a logarithmic axis
BELIEFS = (
    "A belief is the probability that the situation vectors give to a fact. Here it stands against "
    "the fact's exact probability in the world, for single facts (atoms) and for two at once. On "
    "the line they agree."
)
KINDS = {"atom": "Atoms", "pair": "Pairs of atoms"}


@in_style
def training_curve(curve: pd.DataFrame, summary: dict[str, Any]) -> Figure:
    """The error as training goes on, between the best constant output and an ideal learner.

    Takes a run's `table("curve")` and its `summary`.
    """
    figure, ((axes,),) = panels(size=(6.8, 3))
    set_margins(figure, left=0.95, bottom=0.5, right=1.5, top=0.15)
    axes.plot(curve["sentences"], curve["error"], marker=".", label="network")
    baseline, floor = summary["error_baseline"], summary["error_floor"]
    criterion = summary["criterion"]
    goal = baseline - criterion["gap_closed"] * (baseline - floor)
    if criterion["error_share"]:
        goal = min(goal, curve["error"].iloc[0] * criterion["error_share"])
    levels = (
        ("best constant", baseline, GREY, "--"),
        ("criterion", goal, ORANGE, "-"),
        ("ideal learner", floor, GREY, ":"),
    )
    for name, level, colour, dashes in levels:
        if level > ZERO:
            axes.axhline(level, color=colour, ls=dashes, lw=1, label=name)
    axes.set(xlabel="Sentences trained", ylabel="Squared error at the last word")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(axis="x", nbins=4, integer=True)
    if (curve["error"] > ZERO).any():
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        axes.yaxis.set_major_locator(LogLocator(subs=[1] if high > 100 * low else [1, 2, 5]))
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.minorticks_off()
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))
    return figure


@in_style
def believed_against_exact(
    beliefs: pd.DataFrame, words: pd.DataFrame | None = None, unit: str | None = None
) -> Figure:
    """The probabilities that the situation vectors give, against the exact ones of the world.

    Args:
        beliefs: A run's `table("beliefs")`, or the `beliefs` of what `simcomp.diagnose` gave.
        words: A run's `words`, for a further panel of semantic surprisal.
        unit: That of the `words`.
    """
    views = [
        (beliefs[beliefs["kind"] == kind], "exact", "believed", title)
        for kind, title in KINDS.items()
    ]
    if words is not None:
        views.append((words, "s_sem_exact", "s_sem", "Prefixes"))
    names = {"exact": "Exact probability", "believed": "Belief"}
    figure, (row,) = panels(1, len(views), (3 * len(views), 2.9))
    set_margins(figure, left=0.65, bottom=0.5, right=0.2, top=0.3, gap=0.8)
    for axes, (rows, x, y, title) in zip(row, views, strict=True):
        scatter(axes, numbers(rows, x), numbers(rows, y), BLUE, len(rows) > CROWD)
        axes.axline((0, 0), slope=1, color=GREY, lw=0.7)
        r = correlations(rows, [x, y])[0, 1]
        axes.set_title(f"{title}: r = {r:.3f}" if np.isfinite(r) else title, y=1)
        axes.set(xlabel=label(x, unit, names), ylabel=label(y, unit, names))
        axes.locator_params(nbins=4)
    return figure
