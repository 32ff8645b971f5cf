"""The part of `read` that treats a table of items as an experiment."""

import numpy as np
import pandas as pd

from simcomp.analysis.page import Page
from simcomp.analysis.reading_figures import condition_plot
from simcomp.errors import InputError, nearest
from simcomp.files import Table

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


def analyse(
    words: pd.DataFrame, outcomes: list[str], factors: list[str], page: Page
) -> dict[str, pd.DataFrame]:
    """Runs with different settings are different populations, and are analysed apart."""
    from simcomp.analysis.contrasts import condition_means, contrasts  # statsmodels is slow to load

    trials = words[words["position"] == words["critical_position"]]
    means, tests = [], []
    for setting, own in trials.groupby("setting", sort=False):
        means.append(
            pd.concat(condition_means(own, o).assign(setting=setting, outcome=o) for o in outcomes)
        )
        tests.append(
            pd.concat(
                contrasts(own, o, factors).assign(setting=setting, outcome=o) for o in outcomes
            )
        )
        label = f": {setting}" if trials["setting"].nunique() > 1 else ""
        page.heading(f"At the critical word{label}")
        over = means[-1]["over"].iloc[0]
        page.figure(
            condition_plot(means[-1], own), f"Means with 95% intervals over {over}.", "conditions"
        )
        page.table(
            means[-1][["outcome", "condition", "mean", "low", "high", "n"]],
            f"Condition means{label}",
            echo=True,
        )
        page.table(
            tests[-1][["outcome", "term", "estimate", "se", "df", "p", "n"]],
            f"Contrasts{label}",
            echo=True,
        )
        for model, fitted in tests[-1].groupby("model", sort=False):
            page.text(f"{', '.join(fitted['outcome'].unique())}: {model}.", echo=True)
    return {"items": trials, "conditions": pd.concat(means), "contrasts": pd.concat(tests)}
