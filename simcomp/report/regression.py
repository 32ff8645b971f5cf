"""The report of a regression on one run or many."""

import os
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from simcomp.report import sections
from simcomp.report.explorer import EXPLORED_NUMBERS, EXPLORED_TEXT, SHOWN, add_explorer
from simcomp.report.labels import measures_named
from simcomp.report.page import Page
from simcomp.report.pool_report import pool_sections
from simcomp.report.regression_figures import outcomes_against_predictors, stepwise_plot
from simcomp.stats.result import Regression

MAX_PLOTTED = 8  # outcomes or predictors; more panels would be too small to read


def regression_page(result: Regression, folder: str | Path | None = None) -> Page:
    """The page for what `simcomp.regress_runs` gave: one run's tables, or a dashboard of many.

    Given the `folder` that the page will be in, its links to the runs are relative, so that they
    hold when both are moved together.
    """
    names, tables = list(result.words), list(result.words.values())
    lone = len(names) == 1
    page = Page(f"Regression on {names[0] if lone else f'{len(names)} runs'}", result.description)
    explored = all(name in t for t in tables for name in [*EXPLORED_NUMBERS, *EXPLORED_TEXT])
    columns = [*result.outcomes, *result.predictors]
    if result.unit:  # a table without one is the user's own, whose "time" may be any time
        page.define(measures_named([*columns, *(SHOWN if explored else [])]), result.unit)
        page.text(f"Information is in {result.unit}.", echo=True)
    labels = {name: name for name in columns if name not in page.measures}
    if result.unconverged:
        page.warning("This run did not converge: its network has not learnt the language.")
    if lone:
        _one_run(page, result, labels)
    else:
        links = [_link(result.reports.get(name), folder) for name in result.runs["run"]]
        pool_sections(page, result, labels, links)
    if result.as_published:
        page.finding(sections.WHICH_TO_COMPARE, echo=False)
    if result.left_out:
        page.finding(f"Runs left out: {len(result.left_out):,}. They are listed below.", echo=False)
        page.heading("Runs left out")
        left_out = pd.DataFrame(result.left_out.items(), columns=["run", "reason"])
        page.table(left_out, "Left out", echo=True)
    if explored:
        add_explorer(page, names if lone else list(result.runs["setting"]), tables, result.unit)
    return page


def _one_run(page: Page, result: Regression, labels: dict[str, str]) -> None:
    sections.stepwise_findings(page, result.regression, result.as_published)
    page.heading("Regression")
    sections.correlation_section(page, result.correlations.drop(columns="run"), result.as_published)
    sections.stepwise_section(page, result.regression, result.as_published)
    page.heading("Figures")
    outcomes, predictors = result.outcomes[:MAX_PLOTTED], result.predictors[:MAX_PLOTTED]
    fits = [fit for outcome, _, fit in sections.fits(result.regression) if outcome in outcomes]
    caption = f"The variance that each predictor explains, in order of entry. {sections.SHARE}"
    page.figure(stepwise_plot(pd.concat(fits), labels), caption, "stepwise")
    (words,) = result.words.values()
    caption = "Each outcome against each predictor, with a dot for each row."
    if max(len(result.outcomes), len(result.predictors)) > MAX_PLOTTED:
        caption += f" There is room for the first {MAX_PLOTTED} of each."
    scatter = outcomes_against_predictors(words, outcomes, predictors, result.unit, labels)
    page.figure(scatter, caption, "outcomes")


def _link(report: Path | None, folder: str | Path | None) -> str:
    """The address of a run's `report` from `folder`. On another drive it cannot be relative."""
    if report is None:
        return ""
    if folder is None or Path(folder).resolve().anchor != report.anchor:
        return report.as_uri()
    return quote(Path(os.path.relpath(report, Path(folder).resolve())).as_posix())
