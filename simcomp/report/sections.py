"""The parts that the reports share."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pandas as pd

from simcomp.report import published
from simcomp.report.page import Page
from simcomp.stats.regression import correlation_table as correlation_table

COUNTED = ["atoms", "states", "vocabulary", "discourses", "sentences", "situations", "prefixes"]
MAX_SPELT_OUT = 10**15  # a longer count is easier to read as a power of ten


def counts(page: Page, facts: dict[str, Any]) -> None:
    """Add a line with the sizes of the world and the language, from a run's summary."""
    named = {"vocabulary": "words"}
    sizes = {named.get(key, key): facts[key] for key in COUNTED if facts.get(key)}
    line = ", ".join(f"{_count(n)} {name}" for name, n in sizes.items())
    if (possible := facts.get("possible_prefixes")) is not None:
        line += f" ({possible:,} possible)"
    page.text(f"{line}.", echo=True)
    if idle := facts.get("idle_dimensions"):
        page.warning(
            f"{idle} units of the competitive layer never won, which distorts all beliefs. "
            "Raise space.samples, space.beta or space.decay."
        )


def _count(n: int) -> str:
    """A world can have more states than a float holds."""
    return f"{n:,}" if n < MAX_SPELT_OUT else f"{Decimal(n):.2e}"


def correlation_section(page: Page, table: pd.DataFrame, paper: bool) -> None:
    """Add what `correlation_table` gave and, with `paper`, the published values beside it."""
    if "possible" in table and table["possible"].equals(table["all"]):
        table = table.drop(columns="possible")
    if paper:
        pairs = zip(table["of"], table["with"], strict=True)
        table = table.assign(paper=[published.CORRELATIONS.get(pair) for pair in pairs])
    if len(table):
        title = "Correlations between predictors"
        page.table(table, f"Table 2: {title.lower()}" if paper else title, echo=True)


def fit_title(subset: str, outcome: str, paper: bool) -> str:
    """The title of one stepwise table; with `paper`, under the published table's number."""
    if paper:
        return f"{published.TABLE[outcome]}: {outcome}, {subset} prefixes"
    return f"{outcome}, {subset} rows"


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
    """Add one run's stepwise tables and, with `paper`, the published values beside them."""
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
