"""The figures of a model reading a sentence."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simcomp.errors import InputError
from simcomp.report.display import shortened
from simcomp.report.labels import Labels, label, unit_of
from simcomp.report.profiles import label_words
from simcomp.report.style import BLUE, GREY, in_style, panels
from simcomp.stats.columns import names, numbers, require

MAX_EVENTS = 50  # rows of a heat map
MAX_LINES = 5  # of a trajectory, which can still be told apart
MAX_SENTENCES = 4  # side by side on a page
LONGEST_FORMULA = 45  # letters of a label
DIVERGING = {"cmap": "RdBu", "vmin": -1, "vmax": 1, "rasterized": True}  # shapes would show seams


def _most_moved(scores: pd.DataFrame, count: int) -> list[str]:
    """The formulas with the strongest scores, in their own order. A negative score counts half,
    since what a sentence makes true is of more interest than the many things that it rules out."""
    strength = np.maximum(scores.max(), -0.5 * scores.min()).fillna(0)
    strongest = set(strength.nlargest(count).index)
    return [name for name in scores if name in strongest]


@in_style
def word_profile(
    words: pd.DataFrame,
    measures: str | Sequence[str],
    unit: str | None = None,
    labels: Labels = None,
) -> Figure:
    """Measures word by word: a row of panels for each measure, and a column for each sentence.

    With several runs, each is a faint line under their mean.

    Args:
        words: What any model's `read` gave for up to four sentences.
        measures: The columns to draw.
        unit: That of information, if the table does not state it.
        labels: Your own names for columns.
    """
    measures, unit = names(measures), unit or unit_of(words)
    require(words, ["sentence", "position", "word", *measures], "The profile needs")
    key = "sentence_id" if "sentence_id" in words else "sentence"
    sentences = [rows for _, rows in words.groupby(key, sort=False)]
    if not 0 < len(sentences) <= MAX_SENTENCES:
        raise InputError(
            f"A profile shows 1 to {MAX_SENTENCES} sentences, and these are {len(sentences):,}. "
            "Choose some rows, or use condition_profile."
        )
    lengths = [rows["position"].nunique() + 1 for rows in sentences]
    size = (min(11, max(5, 1 + 0.45 * sum(lengths))), 0.8 + 1.6 * len(measures))
    shared = {"sharex": "col", "sharey": "row", "width_ratios": lengths}
    figure, grid = panels(len(measures), len(sentences), size, **shared)
    for column, rows in zip(grid.T, sentences, strict=True):
        for axes, name in zip(column, measures, strict=True):
            values = rows.assign(value=numbers(rows, name))
            if rows["position"].duplicated().any() and "run" in rows:
                by_run = values.pivot_table("value", "position", "run", dropna=False)
                axes.plot(by_run, color=GREY, alpha=0.3, lw=0.8)
            axes.plot(values.groupby("position")["value"].mean(), "o-", color=BLUE, ms=4)
            axes.locator_params(axis="y", nbins=4)
        label_words(column[-1], rows.drop_duplicates("position"))
    for axes, name in zip(grid[:, 0], measures, strict=True):
        axes.set_ylabel(label(name, unit, labels, width=22))
    return figure


@in_style
def heat_map(scores: pd.DataFrame) -> Figure:
    """What a network has understood after each word, for the 50 formulas with the strongest scores.

    Takes what a run's `infer` gave for one sentence.
    """
    require(scores, ["position", "word"], "The heat map needs")
    if scores["position"].duplicated().any():
        raise InputError("A heat map shows one sentence as one run reads it. Choose its rows.")
    formulas = scores.drop(columns=["sentence", "position", "word", "run"], errors="ignore")
    if formulas.empty:
        raise InputError("There are no scores to draw. Give the table that `infer` gave.")
    shown = formulas[_most_moved(formulas, MAX_EVENTS)].astype(float)
    labels = [shortened(name, LONGEST_FORMULA) for name in shown]
    width = 1.8 + 0.07 * max(map(len, labels)) + 0.55 * min(len(scores), 12)
    figure, ((axes,),) = panels(size=(width, 1.4 + 0.15 * max(len(labels), 5)))
    edges = np.arange(len(scores) + 1) + scores["position"].iloc[0] - 0.5
    image = axes.pcolormesh(edges, np.arange(len(labels) + 1) - 0.5, shown.T, **DIVERGING)
    axes.invert_yaxis()
    label_words(axes, scores)
    axes.set_yticks(range(len(labels)), labels, fontsize=8)
    shrink = min(1, 15 / len(labels))
    figure.colorbar(image, label="Comprehension score", shrink=shrink, ticks=[-1, 0, 1])
    return figure


@in_style
def settling_trajectory(course: pd.DataFrame, threshold: float | None = None) -> Figure:
    """The output while it settles: the five scores that move most, and its rate of change.

    Takes what a run's `trajectory` gave and, for a dotted line, its `settling.threshold`.
    """
    scores = course.drop(columns=["position", "word", "elapsed", "rate"])
    figure, grid = panels(1 + (not scores.empty), 1, (9, 2.4 if scores.empty else 4.6), sharex=True)
    top, bottom = grid[0, 0], grid[-1, 0]
    words = course.groupby("position").agg(
        word=("word", "first"), start=("elapsed", "min"), end=("elapsed", "max")
    )
    for _, steps in course.groupby("position"):
        bottom.plot(steps["elapsed"], steps["rate"], color="black", marker="." * (len(steps) == 1))
    if not scores.empty:
        for name in _most_moved(scores, MAX_LINES):
            top.plot(course["elapsed"], scores[name], label=shortened(name, LONGEST_FORMULA))
        top.set_ylabel("Comprehension score")
        keys = [line.get_label() for line in top.lines]
        figure.legend(top.lines, keys, loc="outside right center")
    for axes in grid[:, 0]:
        axes.vlines(
            words["start"], 0, 1, transform=axes.get_xaxis_transform(), color="#dddddd", zorder=0
        )
    if threshold is not None:
        bottom.axhline(threshold, color=GREY, ls=":", lw=1)
    bottom.set(xlabel="Time", ylabel="Relative rate of change\nof the output", ylim=(0, None))
    crowded = words["start"].diff() <= 0.03 * words["end"].max()  # a word may take no time
    said = words.groupby((~crowded).cumsum()).agg(start=("start", "first"), text=("word", " ".join))
    above = top.secondary_xaxis("top")
    above.set_xticks(said["start"], said["text"], rotation=35, ha="left")
    return figure
