"""The figures of a model reading sentences and items."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simcomp.core.measure import axis_label
from simcomp.report.profiles import label_words
from simcomp.report.style import BLUE, GREY, in_style, panels

MAX_EVENTS = 50  # rows of a heat map
MAX_LINES = 5


def _most_moved(scores: pd.DataFrame, count: int) -> list[str]:
    """The formulas with the strongest scores, in their own order; inferences before exclusions."""
    strength = np.maximum(scores.max(), -0.5 * scores.min()).fillna(0)
    strongest = set(strength.nlargest(count).index)
    return [name for name in scores if name in strongest]


@in_style
def word_profile(words: pd.DataFrame, measures: Sequence[str], unit: str | None = None) -> Figure:
    """A panel for each of the `measures`, word by word, from any model's rows for one sentence.

    With several runs, each is a faint line, under their mean.
    """
    first = words.drop_duplicates("position")
    width = min(11, max(5, 0.45 * len(first)))
    figure, grid = panels(len(measures), 1, (width, 0.7 + 1.7 * len(measures)), sharex=True)
    for axes, name in zip(grid[:, 0], measures, strict=True):
        if len(words) > len(first) and "run" in words:
            by_run = words.pivot_table(name, "position", "run", dropna=False)
            axes.plot(by_run, color=GREY, alpha=0.3, lw=0.8)
        axes.plot(words.groupby("position")[name].mean(), "o-", color=BLUE, ms=4)
        axes.set_title(axis_label(name, unit), loc="left")
    label_words(grid[-1, 0], first)
    return figure


@in_style
def heat_map(words: list[str], scores: pd.DataFrame) -> Figure:
    """`scores` has a row for each word and a column for each formula."""
    shown = scores[_most_moved(scores, MAX_EVENTS)]
    labels = [name if len(name) <= 45 else name[:44] + "…" for name in shown]
    width = 1.8 + 0.07 * max(map(len, labels)) + 0.55 * min(len(words), 16)
    figure, ((axes,),) = panels(size=(width, 1.4 + 0.16 * max(len(labels), 5)))
    image = axes.imshow(shown.T, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
    axes.set_xticks(range(len(words)), words, rotation=35, ha="right")
    axes.set_yticks(range(len(labels)), labels, fontsize=8)
    figure.colorbar(image, label="comprehension score", shrink=min(1, 15 / len(labels)))
    return figure


@in_style
def settling_trajectory(course: pd.DataFrame, threshold: float) -> Figure:
    """What `Run.trajectory` gave: the scores that move most, and the rate beside its threshold."""
    scores = course.drop(columns=["position", "word", "elapsed", "rate"])
    figure, grid = panels(1 + (not scores.empty), 1, (9, 2.4 if scores.empty else 4.6), sharex=True)
    top, bottom = grid[0, 0], grid[-1, 0]
    words = course.groupby("position").agg(
        word=("word", "first"), start=("elapsed", "min"), end=("elapsed", "max")
    )
    for _, steps in course.groupby("position"):
        bottom.plot(steps["elapsed"], steps["rate"], color="black", marker="." * (len(steps) == 1))
    for name in [] if scores.empty else _most_moved(scores, MAX_LINES):
        top.plot(course["elapsed"], scores[name], label=name[:45])
        top.set_ylabel("comprehension score")
    for axes in grid[:, 0]:
        axes.vlines(
            words["start"], 0, 1, transform=axes.get_xaxis_transform(), color="#dddddd", zorder=0
        )
    bottom.axhline(threshold, color=GREY, ls=":", lw=1)
    bottom.set(xlabel="time", ylabel="|da/dt| / |a|", ylim=(0, None))
    crowded = words["start"].diff() <= 0.03 * words["end"].max()  # a word may take no time
    said = words.groupby((~crowded).cumsum()).agg(start=("start", "first"), text=("word", " ".join))
    above = top.secondary_xaxis("top")
    above.set_xticks(said["start"], said["text"], rotation=35, ha="left")
    if not scores.empty:
        figure.legend(loc="outside right center")
    return figure
