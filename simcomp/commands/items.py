"""The part of `read` that treats a table of items as an experiment."""

import numpy as np
import pandas as pd

from simcomp.core.files import Table
from simcomp.errors import InputError, nearest
from simcomp.report.page import Page
from simcomp.report.reading_figures import condition_plot

ITEM_COLUMNS = ["item", "condition", "critical_position"]


def critical_positions(table: Table, factors: list[str]) -> np.ndarray:
    """The table is checked whole, before any run reads it."""
    for name in [*ITEM_COLUMNS, *factors]:
        if name not in table.columns:
            raise InputError(
                f"{table.path}: items need a column '{name}'.{nearest(name, table.columns)}"
            )
        table.text(name, gaps=False)
    positions = table.numbers("critical_position", gaps=False)
    for row, (sentence, position) in enumerate(zip(table.text("sentence"), positions, strict=True)):
        if position not in range(1, (length := len(sentence.split())) + 1):
            raise InputError(f"{table.where(row)}: critical_position must be from 1 to {length}.")
    return positions.astype(int)


def _section(
    page: Page, label: str, trials: pd.DataFrame, means: pd.DataFrame, tests: pd.DataFrame
) -> None:
    page.heading(f"At the critical word{label}")
    caption = f"Means with 95% intervals over {means['over'].iloc[0]}."
    page.figure(condition_plot(means, trials), caption)
    shown = means[["outcome", "condition", "mean", "low", "high", "n"]]
    page.table(shown, f"Condition means{label}", echo=True)
    shown = tests[["outcome", "term", "estimate", "se", "df", "p", "n"]]
    page.table(shown, f"Contrasts{label}", echo=True)
    for model, fitted in tests.groupby("model", sort=False):
        page.text(f"{', '.join(fitted['outcome'].unique())}: {model}.", echo=True)


def analyse(
    words: pd.DataFrame, outcomes: list[str], factors: list[str], page: Page
) -> dict[str, pd.DataFrame]:
    """Runs with different settings are different populations, and are analysed apart."""
    from simcomp.stats.factorial import condition_means, contrasts  # statsmodels is slow to load

    trials = words[words["position"] == words["critical_position"]]
    all_means, all_tests = [], []
    for setting, own in trials.groupby("setting", sort=False):
        means = pd.concat(condition_means(own, o).assign(outcome=o) for o in outcomes)
        tests = pd.concat(contrasts(own, o, factors).assign(outcome=o) for o in outcomes)
        _section(page, f": {setting}" if len(own) < len(trials) else "", own, means, tests)
        all_means.append(means.assign(setting=setting))
        all_tests.append(tests.assign(setting=setting))
    return {"items": trials, "conditions": pd.concat(all_means), "contrasts": pd.concat(all_tests)}
