"""The report of a factorial experiment: condition means and contrasts."""

import pandas as pd
from matplotlib.figure import Figure

from simcomp.core.measure import axis_label
from simcomp.report.page import Page
from simcomp.report.style import GREY, panels
from simcomp.stats.items import Experiment

PANELS_IN_A_ROW = 4  # more would be too narrow to read on a page


def condition_plot(conditions: pd.DataFrame, items: pd.DataFrame) -> Figure:
    """A panel for each outcome: the means with their intervals, over a faint dot for each run.

    Takes two tables of an `Experiment`. Where the intervals are over items, so are the dots.
    """
    if "setting" in conditions and conditions["setting"].nunique() > 1:
        conditions, items = _named_by_setting(conditions), _named_by_setting(items)
    outcomes = conditions.groupby("outcome", sort=False)
    place = {name: y for y, name in enumerate(conditions["condition"].unique())}
    columns = min(len(outcomes), PANELS_IN_A_ROW)
    rows = -(-len(outcomes) // columns)
    size = (2 + 2.2 * columns, rows * (1 + 0.45 * len(place)))
    figure, grid = panels(rows, columns, size, sharey=True)
    unit = items["unit"].iloc[0] if "unit" in items else None
    for axes, (outcome, means) in zip(grid.flat, outcomes, strict=False):
        over = "run" if (means["over"] == "runs").all() else "item"
        dots = items.groupby(["condition", over])[outcome].mean()
        below = [place[name] + 0.2 for name, _ in dots.index]
        axes.plot(dots.to_numpy(float), below, ".", color=GREY, alpha=0.4)
        y = [place[name] for name in means["condition"]]
        reach = (means["high"] - means["mean"]).fillna(0)
        axes.errorbar(means["mean"], y, xerr=reach, fmt="o", ms=4, capsize=3)
        axes.set_xlabel(axis_label(outcome, unit))
    for axes in grid.flat[len(outcomes) :]:
        axes.set_visible(False)
    grid[0, 0].set_yticks(range(len(place)), map(str, place))
    grid[0, 0].set_ylim(len(place) - 0.4, -0.5)
    return figure


def experiment_sections(page: Page, result: Experiment) -> None:
    """Add the figure, the condition means and the contrasts to `page`, for each setting."""
    settings = result.conditions["setting"].unique() if "setting" in result.conditions else []
    if len(settings) < 2:
        _section(page, result, "")
        return
    for setting in settings:
        own = Experiment(*(table[table["setting"] == setting] for table in result))
        _section(page, own, f": {setting}")


def _section(page: Page, result: Experiment, label: str) -> None:
    items, conditions, contrasts = result
    page.heading(f"At the critical word{label}")
    caption = "Means with 95% intervals, over the runs or, where those do not differ, the items."
    page.figure(condition_plot(conditions, items), caption)
    shown = conditions[["outcome", "condition", "mean", "low", "high", "n", "over"]]
    page.table(shown, f"Condition means{label}", echo=True)
    shown = contrasts[["outcome", "term", "estimate", "se", "df", "p", "n"]]
    page.table(shown, f"Contrasts{label}", echo=True)
    for model, fitted in contrasts.groupby("model", sort=False):
        page.text(f"{', '.join(fitted['outcome'].unique())}: {model}.", echo=True)


def _named_by_setting(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(condition=table["setting"] + ": " + table["condition"].astype(str))
