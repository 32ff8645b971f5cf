"""The figures of a factorial experiment: its conditions at the critical word, and around it."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simcomp.errors import InputError
from simcomp.report.display import shortened
from simcomp.report.labels import Labels, label, unit_of
from simcomp.report.style import BLUE, COLOURS, GREY, in_style, panels, wrapped_panels
from simcomp.stats.columns import levels_of, names, require
from simcomp.stats.factorial import condition_means

PANELS_IN_A_ROW = 4  # more would be too narrow to read on a page
WINDOW = 5  # words on each side of the critical one; more would not fit the width of a page
MAX_EXAMPLES = 4  # lines of words under a profile
MARKS = "os^Dv"  # with the colours, so that conditions also differ in black and white


@in_style
def condition_plot(conditions: pd.DataFrame, items: pd.DataFrame, labels: Labels = None) -> Figure:
    """A panel for each outcome: the means with their 95% intervals, over a faint dot for each run.

    Where the intervals are over items, so are the dots.

    Args:
        conditions: The table of that name from `stats.experiment`.
        items: Likewise.
        labels: Your own names for outcomes.
    """
    if "setting" in conditions:
        conditions, items = _named_by_setting(conditions), _named_by_setting(items)
    outcomes = conditions.groupby("outcome", sort=False)
    place = {name: y for y, name in enumerate(conditions["condition"].unique())}
    each = 2.2, 1 + 0.45 * len(place)
    figure, grid = wrapped_panels(len(outcomes), PANELS_IN_A_ROW, each, (2, 0), sharey=True)
    for axes, (outcome, means) in zip(grid, outcomes, strict=True):
        over = "run" if (means["over"] == "runs").all() else "item"
        dots = items.groupby(["condition", over])[outcome].mean()
        below = [place[name] + 0.2 for name, _ in dots.index]
        axes.plot(dots.to_numpy(float), below, ".", color=GREY, alpha=0.4)
        y = [place[name] for name in means["condition"]]
        reach = (means["high"] - means["mean"]).fillna(0)
        axes.errorbar(means["mean"], y, xerr=reach, fmt="o", ms=4, capsize=3, color=BLUE)
        axes.set_xlabel(label(outcome, unit_of(items), labels, width=30))
        axes.locator_params(axis="x", nbins=4)
    grid[0].set_yticks(range(len(place)), [shortened(name, 50) for name in place])
    grid[0].set_ylim(len(place) - 0.4, -0.5)
    return figure


def profile_means(
    words: pd.DataFrame, outcomes: str | Sequence[str], window: int = WINDOW
) -> pd.DataFrame:
    """The numbers of `condition_profile`, which has the same arguments.

    Gives what `stats.condition_means` does, for each `outcome` and each `offset`: the word's
    place after the critical word, or before it if negative.
    """
    rows = _around_the_critical_word(words, window)
    require(rows, names(outcomes), "The profile needs")
    tables = []
    for _, own in rows.groupby("setting", sort=False) if "setting" in rows else [("", rows)]:
        level, conditions = levels_of(own["condition"])
        cells = own.assign(level=level).groupby(["level", "offset"])
        keys = cells.size().index.to_frame(index=False)
        keys.insert(0, "condition", conditions[keys.pop("level")])
        trials = own.assign(condition=pd.Categorical(cells.ngroup()))
        for outcome in names(outcomes):
            means = condition_means(trials, outcome).drop(columns="condition")
            tables.append(keys.join(means).assign(outcome=outcome)[["outcome", *keys, *means]])
    return pd.concat(tables, ignore_index=True)


@in_style
def condition_profile(
    words: pd.DataFrame, outcomes: str | Sequence[str], window: int = WINDOW, labels: Labels = None
) -> Figure:
    """A line for each condition, word by word: its means with their 95% intervals.

    Sentences are aligned at their critical word. A mean is over the items that have a word there.

    Args:
        words: What `read` gave for a table with `item`, `condition` and `critical_position`.
        outcomes: A panel for each.
        window: How many words to show on each side of the critical one.
        labels: Your own names for outcomes.
    """
    return draw_profile_means(profile_means(words, outcomes, window), words, labels)


@in_style
def draw_profile_means(means: pd.DataFrame, words: pd.DataFrame, labels: Labels = None) -> Figure:
    """`condition_profile`, if `profile_means` of these `words` is at hand."""
    offsets = range(means["offset"].min(), means["offset"].max() + 1)
    outcomes, conditions = means.groupby("outcome", sort=False), means["condition"].unique()
    key_width = 0.7 + 0.075 * max(len(shortened(name, 40)) for name in conditions)
    height = max(1.1 + 1.9 * len(outcomes), 0.3 + 0.2 * len(conditions))
    size = (max(4, 1 + 0.7 * len(offsets)) + key_width, height)
    figure, grid = panels(len(outcomes), 1, size, sharex=True)
    dodges = np.linspace(-0.12, 0.12, len(conditions)) if len(conditions) > 1 else [0]
    for axes, (outcome, own) in zip(grid[:, 0], outcomes, strict=True):
        axes.axvspan(-0.4, 0.4, color=GREY, alpha=0.1, lw=0)
        for name, dodge, colour, mark in zip(
            conditions, dodges, cycle(COLOURS), cycle(MARKS), strict=False
        ):
            line = own[own["condition"] == name]
            reach = (line["high"] - line["mean"]).fillna(0)
            style = {"color": colour, "marker": mark, "ms": 4, "elinewidth": 0.8}
            axes.errorbar(line["offset"] + dodge, line["mean"], reach, **style)
        axes.set_ylabel(label(outcome, unit_of(words), labels, width=24))
        axes.locator_params(axis="y", nbins=4)
    _write_example(grid[-1, 0], words, offsets)
    keys = [shortened(name, 40) for name in conditions]
    figure.legend(grid[0, 0].containers, keys, loc="outside right upper")
    return figure


def _around_the_critical_word(words: pd.DataFrame, window: int) -> pd.DataFrame:
    """The rows of the items within the `window`, with their `offset`. Fillers have none."""
    require(words, ["item", "condition", "critical_position", "position"], "The profile needs")
    critical = pd.to_numeric(words["critical_position"].astype(object), errors="coerce")
    offset = words["position"] - critical.astype(float)
    rows = words.assign(offset=offset)[offset.abs() <= window].astype({"offset": int})
    if rows.empty:
        raise InputError("No sentence has a word at its critical_position. Fill that column in.")
    if "run" in rows and "setting" in rows:
        return _named_by_setting(rows).reset_index(drop=True)
    return rows.drop(columns="setting", errors="ignore").reset_index(drop=True)  # the user's own


def _write_example(axes: Axes, words: pd.DataFrame, offsets: range) -> None:
    """Under each offset, the words that the first item has there in its conditions."""
    rows = _around_the_critical_word(words, max(-offsets[0], offsets[-1]))
    item = rows["item"].iloc[0]
    said = rows[rows["item"] == item].groupby("offset")["word"].unique()
    ticks = []
    for offset in offsets:
        options = [shortened(word, 10) for word in said.get(offset, [])]
        if len(options) > MAX_EXAMPLES:
            options = [*options[: MAX_EXAMPLES - 1], "…"]
        ticks.append("\n".join([f"{offset:+d}".replace("-", "−") if offset else "0", *options]))
    axes.set_xticks(offsets, ticks, size=8)
    axes.set_xlabel(f"Words from the critical word, with those of item '{shortened(item, 12)}'")


def _named_by_setting(table: pd.DataFrame) -> pd.DataFrame:
    """Where runs differ in their settings, each setting's conditions are kept apart."""
    if table["setting"].nunique() < 2:
        return table
    named = table["setting"].astype(str) + ": " + table["condition"].astype(str)
    return table.assign(condition=named)
