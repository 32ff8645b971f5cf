"""The report of a regression on one run or many."""

import pandas as pd

from simcomp.report import sections
from simcomp.report.explorer import SHOWN, add_explorer
from simcomp.report.figures import outcomes_against_predictors
from simcomp.report.page import Page
from simcomp.report.pool_report import pool_sections
from simcomp.stats.result import Regression

EXPLORED_NUMBERS, EXPLORED_TEXT = ["tokens", *SHOWN], ["prefix", "word"]  # in the sentence picker
MAX_PLOTTED = 8  # outcomes or predictors; more panels would be too small to read


def regression_page(result: Regression) -> Page:
    """The page for what `simcomp.regress_runs` gave: one run's tables, or a dashboard of many."""
    names, tables = list(result.words), list(result.words.values())
    lone = len(names) == 1
    page = Page(f"Regression on {names[0]}" if lone else f"Regression on {len(names)} runs")
    if result.unit:
        page.text(f"Information is in {result.unit}.", echo=True)
    if result.left_out:
        left_out = pd.DataFrame(result.left_out.items(), columns=["run", "reason"])
        page.table(left_out, "Left out", echo=True)
    if result.unconverged:
        page.warning("This run did not converge: its network has not learnt the language.")
    if lone:
        correlations = result.correlations.drop(columns="run")
        sections.correlation_section(page, correlations, result.as_published)
        sections.stepwise_section(page, result.regression, result.as_published)
        plotted = result.outcomes[:MAX_PLOTTED], result.predictors[:MAX_PLOTTED]
        page.figure(outcomes_against_predictors(tables[0], *plotted))
    else:
        pool_sections(page, result)
    if all(name in table for table in tables for name in [*EXPLORED_NUMBERS, *EXPLORED_TEXT]):
        labels = names if lone else list(result.runs["setting"])
        add_explorer(page, labels, tables, str(result.unit))
    return page
