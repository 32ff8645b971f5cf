"""The dashboard of many runs."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simcomp.report import published, sections
from simcomp.report.page import Page
from simcomp.report.style import BLUE, ORANGE, panels
from simcomp.stats.pooling import TOTAL, with_totals
from simcomp.stats.result import Regression

MAX_DRAWN = 40  # settings in a figure
MAX_DETAILED = 12  # settings with tables of their own


def spread(table: pd.DataFrame, name: str, sign: str = "") -> list[str]:
    """The pooled column `name` as text: each median, with its range if it has one."""
    cells = []
    for median, low, high in table[[name, f"{name}_low", f"{name}_high"]].to_numpy():
        cell = "" if np.isnan(median) else f"{median:{sign}z.3f}"
        cells.append(cell if np.isnan(low) else f"{cell} [{low:z.3f}, {high:z.3f}]")
    return cells


def shares_by_setting(regression: pd.DataFrame, outcome: str, predictors: list[str]) -> Figure:
    """A panel for each predictor's share of R²: a dot for each run, and a bar at the median."""
    rows = with_totals(regression[regression["outcome"] == outcome])
    settings, columns = list(rows["setting"].unique()[:MAX_DRAWN]), [TOTAL, *predictors]
    names = [textwrap.fill(setting, 42) for setting in settings]
    height = 1.1 + len(names) * (0.22 + 0.12 * max(name.count("\n") + 1 for name in names))
    figure, (row,) = panels(1, len(columns), (3 + 1.35 * len(columns), height), sharey=True)
    styles = {"all": (ORANGE, -0.17), "possible": (BLUE, 0.17)}
    for axes, predictor in zip(row, columns, strict=True):
        own = rows[(rows["predictor"] == predictor) & rows["setting"].isin(settings)]
        for subset, part in own.groupby("subset"):
            colour, shift = styles[subset]
            y = part["setting"].map(settings.index) + shift
            axes.plot(part["share"], y, "o", ms=3.5, mew=0, alpha=0.55, color=colour, label=subset)
            medians = part["share"].groupby(y).median()
            axes.plot(medians, medians.index, "|", ms=9, color="black")
        axes.set(title=predictor, xlabel="R²" if predictor == TOTAL else "share of R²")
        axes.set_xlim(left=0)
        axes.locator_params(axis="x", nbins=3)
    row[0].set_yticks(range(len(names)), names)
    row[0].set_ylim(len(names) - 0.5, -0.5)
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def _stepwise(page: Page, pooled: pd.DataFrame, paper: bool, echo: bool) -> None:
    for outcome, subset, fit in sections.fits(pooled):
        fit = fit.sort_values("step", kind="stable")
        shown = fit[["predictor"]].assign(coefficient=spread(fit, "coefficient"))
        shown["R² added"], shown["share"] = spread(fit, "r2_added"), spread(fit, "share")
        shown["runs"] = fit["runs"]
        if paper:
            gains = published.R2_ADDED[outcome]
            shown["paper coef."] = fit["predictor"].map(published.COEFFICIENT[outcome])
            shown["paper R²"] = fit["predictor"].map(gains | {TOTAL: sum(gains.values())})
        page.table(shown, sections.fit_title(subset, outcome, paper), echo=echo)


def _wide(table: pd.DataFrame, key: str, predictors: list[str], sign: str = "") -> pd.DataFrame:
    """A row for each `key`, with the share of each predictor."""
    cells = table.assign(cell=spread(table, "share", sign))
    wide = cells.pivot(index=key, columns="predictor", values="cell")[[TOTAL, *predictors]]
    wide["runs"] = table.groupby(key)["runs"].max()
    return wide.loc[table[key].unique()].reset_index()


def pool_sections(page: Page, result: Regression) -> None:
    """Add the variance shares, each setting's effect, the pooled stepwise tables and the runs."""
    regression, pooled, effects = result.regression, result.pooled, result.effects
    predictors, paper = result.predictors, result.as_published
    settings = list(pooled["setting"].unique())
    page.text("Values are medians over runs, with the least and the greatest.", echo=True)
    page.heading("Variance shares")
    for outcome in regression["outcome"].unique():
        caption = f"{outcome}: each predictor's share of the variance, whatever the order of entry."
        page.figure(shares_by_setting(regression, outcome, predictors), caption)
    if len(settings) > 1:
        for outcome, subset, fit in sections.fits(pooled):
            title = f"{sections.fit_title(subset, outcome, False)}: shares"
            page.table(_wide(fit, "setting", predictors), title)
            medians = fit.pivot(index="setting", columns="predictor", values="share")
            page.terminal(medians.loc[settings, [TOTAL, *predictors]].reset_index(), title)
    if len(effects):
        page.heading("The effect of each setting")
        page.text("The change in each share, between runs that differ in that setting alone.")
        for outcome, subset, fit in sections.fits(effects):
            page.table(
                _wide(fit, "change", predictors, "+"), sections.fit_title(subset, outcome, False)
            )
    for setting in settings[:MAX_DETAILED]:
        page.heading("Stepwise regression" + (f": {setting}" if len(settings) > 1 else ""))
        if len(settings) == 1:
            pairs = result.correlations.drop(columns="run").groupby(["of", "with"], sort=False)
            sections.correlation_section(page, pairs.median().reset_index(), paper)
        _stepwise(page, pooled[pooled["setting"] == setting], paper, echo=len(settings) == 1)
    page.heading("Runs")
    page.text("Click a column's name to sort by it. pooled.csv has every setting's stepwise table.")
    page.table(result.runs)
