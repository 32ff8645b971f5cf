"""The dashboard of many runs."""

import numpy as np
import pandas as pd

from simcomp.report import published, sections
from simcomp.report.page import Page
from simcomp.report.regression_figures import MAX_SETTINGS, shares_by_setting
from simcomp.stats.pooling import TOTAL
from simcomp.stats.result import Regression

MAX_DETAILED = 12  # settings with tables of their own


def pool_sections(page: Page, result: Regression, labels: dict[str, str], links: list[str]) -> None:
    """Add the findings, the variance shares, each setting's effect, the runs and stepwise tables.

    `labels` names the columns that are no measures, and `links` has each run's report.
    """
    _findings(page, result)
    page.text("Values are medians over runs. Any brackets give their range.", echo=True)
    _shares(page, result, labels)
    if len(result.effects):
        page.heading("The effect of each setting")
        page.text("The change in each share, between runs that differ in that setting alone.")
        for outcome, subset, fit in sections.fits(result.effects):
            shown = _wide(fit, "change", result.predictors, "+")
            title = f"{sections.fit_title(page, subset, outcome, False)}: changes in R²"
            page.table(shown, title, name=f"effects {outcome} {subset}", data=fit)
    _runs(page, result, links)
    _stepwise(page, result)


def _spread(table: pd.DataFrame, name: str, sign: str = "") -> list[str]:
    """The pooled column `name` as text: each median, with its range if it has one."""
    cells = []
    for median, low, high in table[[name, f"{name}_low", f"{name}_high"]].to_numpy():
        cell = "" if np.isnan(median) else f"{median:{sign}z.3f}"
        cells.append(cell if np.isnan(low) else f"{cell} [{low:z.3f}, {high:z.3f}]")
    return cells


def _findings(page: Page, result: Regression) -> None:
    settings = result.pooled["setting"].nunique()
    for outcome in result.outcomes:
        own = result.regression.query("outcome == @outcome and subset == 'all'")
        name, r2 = sections.in_words(page, outcome), own.groupby("run")["r2_added"].sum(min_count=1)
        if not r2.count():
            page.finding(f"No run has a fit for {name}: it is constant, or has too few values.")
            continue
        firsts = own.query("step == 1").dropna(subset="r2_added")["predictor"].value_counts()
        best = sections.in_words(page, firsts.index[0])
        runs = f"{r2.count()} runs" + (f" with {settings} settings" if settings > 1 else "")
        said = (
            f"Over {runs}, the predictors explain a median of {r2.median():.1%} of the variance in "
            f"{name}, from {r2.min():.1%} to {r2.max():.1%}; "
            f"{best} is the best single predictor in {firsts.iloc[0]} of the runs."
        )
        if result.as_published:
            said += f" {sections.in_the_paper(page, outcome)}"
        page.finding(said + _largest_effect(result.effects, outcome))


def _largest_effect(effects: pd.DataFrame, outcome: str) -> str:
    if effects.empty:
        return ""
    own = effects[(effects["outcome"] == outcome) & (effects["subset"] == "all")]
    totals = own[own["predictor"] == TOTAL].dropna(subset="share")
    if totals.empty:
        return ""
    largest = totals.loc[totals["share"].abs().idxmax()]
    if round(largest["share"], 3) == 0:
        return " No setting changes that."
    points = f"{100 * largest['share']:+.1f} percentage points"
    return f" The setting that changes it most is {largest['change']}: by a median of {points}."


def _shares(page: Page, result: Regression, labels: dict[str, str]) -> None:
    settings = list(result.pooled["setting"].unique())
    page.heading("Variance shares")
    page.text(sections.SHARE)
    for outcome in result.outcomes:
        distinct = [subset for own, subset, _ in sections.fits(result.pooled) if own == outcome]
        rows = result.regression[result.regression["subset"].isin(distinct)]
        caption = (
            f"Shares of the variance in {sections.in_words(page, outcome)}, all on one scale. "
            "There is a dot for each run, and a bar at the median."
        )
        if len(settings) > MAX_SETTINGS:
            caption += f" These are the first {MAX_SETTINGS} of {len(settings)} settings."
        page.figure(shares_by_setting(rows, outcome, labels), caption, f"shares {outcome}")
    if len(settings) == 1:
        return
    for outcome, subset, fit in sections.fits(result.pooled):
        title = f"{sections.fit_title(page, subset, outcome, False)}: each predictor's share of R²"
        shown = _wide(fit, "setting", result.predictors)
        page.table(shown, title, name=f"shares {outcome} {subset}", data=fit)
        medians = fit.pivot(index="setting", columns="predictor", values="share")
        page.terminal(medians.loc[settings, [TOTAL, *result.predictors]].reset_index(), title)


def _runs(page: Page, result: Regression, links: list[str]) -> None:
    page.heading("Runs")
    linked = "A run's name leads to its own report. " if any(links) else ""
    page.text(f"{linked}Click a column's name to sort by it.")
    runs = result.runs.dropna(axis=1, how="all")
    names = {"run": "run", "setting": "setting", "seed": "seed"}
    names["sentences_trained"] = "sentences trained"
    for outcome, subset, _ in sections.fits(result.pooled):
        names[f"R² {outcome}, {subset}"] = (
            f"R² of {sections.in_words(page, outcome)}, {subset} rows"
        )
    names["rows_lost"] = "rows lost"
    shown = runs[[column for column in names if column in runs]].rename(columns=names)
    page.table(shown, name="runs", data=result.runs, links=links)


def _stepwise(page: Page, result: Regression) -> None:
    settings, paper = result.pooled["setting"].unique(), result.as_published
    lone = len(settings) == 1
    page.heading("Stepwise regression")
    page.text(f"{sections.STEPWISE} The predictors are listed in their median order of entry.")
    if len(settings) > MAX_DETAILED:
        page.text(f"Here are {MAX_DETAILED} of {len(settings)} settings. pooled.csv has them all.")
    if lone:
        pairs = result.correlations.drop(columns="run").groupby(["of", "with"], sort=False)
        sections.correlation_section(page, pairs.median().reset_index(), paper)
    for setting in settings[:MAX_DETAILED]:
        pooled = result.pooled[result.pooled["setting"] == setting]
        for outcome, subset, fit in sections.fits(pooled):
            fit = fit.sort_values("step", kind="stable")
            shown = fit[["predictor"]].assign(coefficient=_spread(fit, "coefficient"))
            shown["R² added"], shown["share"] = _spread(fit, "r2_added"), _spread(fit, "share")
            shown["runs"] = fit["runs"]
            if paper and subset == "all":
                gains = published.R2_ADDED[outcome]
                shown["paper coef."] = fit["predictor"].map(published.COEFFICIENT[outcome])
                shown["paper R²"] = fit["predictor"].map(gains | {TOTAL: sum(gains.values())})
            title = sections.fit_title(page, subset, outcome, paper)
            title = title if lone else f"{title}, with {setting}"
            page.table(shown, title, echo=lone, name=f"stepwise {outcome} {subset}", data=fit)


def _wide(table: pd.DataFrame, key: str, predictors: list[str], sign: str = "") -> pd.DataFrame:
    """A row for each `key`, with the share of each predictor."""
    cells = table.assign(cell=_spread(table, "share", sign))
    wide = cells.pivot(index=key, columns="predictor", values="cell")[[TOTAL, *predictors]]
    wide["runs"] = table.groupby(key)["runs"].max()
    return wide.loc[table[key].unique()].reset_index()
