"""The parts that the reports share."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import Any

import pandas as pd

from simcomp.report import published
from simcomp.report.page import Page
from simcomp.stats.regression import correlations, subsets

COUNTED = ["atoms", "states", "vocabulary", "sentences", "situations", "prefixes"]


def counts(page: Page, facts: dict[str, Any]) -> None:
    named = {"vocabulary": "words"}
    sizes = {named.get(key, key): facts[key] for key in COUNTED if facts.get(key)}
    parts = [f"{Decimal(n):{',' if n < 1e15 else '.2e'}} {name}" for name, n in sizes.items()]
    possible = facts.get("possible_prefixes")
    page.text(
        ", ".join(parts) + ("." if possible is None else f" ({possible:,} possible)."), echo=True
    )
    if idle := facts.get("idle_dimensions"):
        page.warning(
            f"{idle} units of the competitive layer never won, which distorts all beliefs. "
            "Raise space.samples, space.beta or space.decay."
        )


def correlation_table(words: pd.DataFrame, predictors: Sequence[str]) -> pd.DataFrame:
    """A row for each pair of predictors, a column for each subset."""
    pairs = list(combinations(range(len(predictors)), 2))
    table = pd.DataFrame([(predictors[a], predictors[b]) for a, b in pairs], columns=["of", "with"])
    for subset, rows in subsets(words).items():
        matrix = correlations(rows, predictors)
        table[subset] = [matrix[pair] for pair in pairs]
    return table


def correlation_section(page: Page, table: pd.DataFrame, paper: bool) -> None:
    if "possible" in table and table["possible"].equals(table["all"]):
        table = table.drop(columns="possible")
    if paper:
        pairs = zip(table["of"], table["with"], strict=True)
        table = table.assign(paper=[published.CORRELATIONS.get(pair) for pair in pairs])
    if len(table):
        title = f"{'Table 2: c' if paper else 'C'}orrelations between predictors"
        page.table(table, title, echo=True)


def fit_title(subset: str, outcome: str, paper: bool) -> str:
    number = f"{published.TABLE[outcome]}: " if paper else ""
    return f"{number}{outcome}, {subset} {'prefixes' if paper else 'rows'}"


def fits(table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The rows of each outcome and subset. A subset that only repeats the last is left out."""
    for outcome, rows in table.groupby("outcome", sort=False):
        last = None
        for subset, fit in rows.groupby("subset", sort=False):
            values = fit.drop(columns="subset").reset_index(drop=True)
            if not values.equals(last):
                yield outcome, subset, fit
            last = values


def stepwise_section(page: Page, regression: pd.DataFrame, paper: bool) -> None:
    for outcome, subset, fit in fits(regression):
        shown = fit[["predictor", "coefficient", "r2_added", "p", "share"]]
        shown = shown.rename(columns={"r2_added": "R² added"})
        total = f"R² = {fit['r2_added'].sum():.3f}" if fit["r2_added"].notna().any() else "no fit"
        if paper:
            shown["paper coef."] = fit["predictor"].map(published.COEFFICIENT[outcome])
            shown["paper R²"] = fit["predictor"].map(published.R2_ADDED[outcome])
            total += f" (paper {shown['paper R²'].sum():.3f})"
        rows = f"n = {fit['n'].iloc[0]:,}, {fit['rows_lost'].iloc[0]:,} lost"
        page.table(shown, f"{fit_title(subset, outcome, paper)}. {total}, {rows}", echo=True)
    page.text(
        "Predictors are in order of entry. Coefficients are the full model's, p tests each gain, "
        "and share is the gain averaged over all orders. A row is lost if a value is undefined."
    )
