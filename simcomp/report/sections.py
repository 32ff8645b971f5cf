"""The parts that the reports of `run`, `regress` and `check` share."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pandas as pd

from simcomp.report import published
from simcomp.report.display import counted
from simcomp.report.page import Page

COUNTED = ["atoms", "states", "vocabulary", "discourses", "sentences", "situations", "prefixes"]
MAX_SPELT_OUT = 10**15  # a longer count is easier to read as a power of ten
STEPWISE = (
    "Predictors enter the regression one at a time, always the one that adds most to the variance "
    "explained (R²). R² added is that gain. The coefficient is from the fit with all predictors."
)
SHARE = (
    "A predictor's share is its gain in R², averaged over every order in which the predictors "
    "could enter. The shares sum to R²."
)
WHICH_TO_COMPARE = (
    f"The paper is {published.PAPER}. Compare its Tables 3 and 4 with ours for all prefixes, since "
    "it keeps the sentences that cannot be true in the world. The tables for possible prefixes "
    "leave those out, and have no counterpart in the paper. Results vary a good deal by seed."
)


def counts(page: Page, facts: dict[str, Any]) -> None:
    """Add a line with the sizes of the world and the language, from a run's summary."""
    named = {"vocabulary": "words"}
    sizes = {named.get(key, key): facts[key] for key in COUNTED if facts.get(key)}
    line = ", ".join(f"{count_text(n)} {name}" for name, n in sizes.items())
    if (possible := facts.get("possible_prefixes")) is not None:
        line += f" ({possible:,} possible)"
    page.text(f"{line}.", echo=True)
    if idle := facts.get("idle_dimensions"):
        page.warning(
            f"{idle} dimensions of the situation space stand for nothing, since their units of the "
            "competitive layer never won. That distorts all probabilities taken from the vectors. "
            "Raise space.samples, space.beta or space.decay."
        )


def count_text(n: int) -> str:
    """A count as text. A world can have more states than a float holds."""
    return f"{n:,}" if n < MAX_SPELT_OUT else f"{Decimal(n):.2e}"


def in_words(page: Page, column: str) -> str:
    """What a sentence on `page` calls a column: its measure's label, or else its own name."""
    if column not in page.measures:
        return column
    text = page.measures[column].label
    return text[0].lower() + text[1:] if text[1:2].islower() else text


def correlation_section(page: Page, table: pd.DataFrame, paper: bool) -> None:
    """Add what `correlation_table` gave and, with `paper`, the published values beside it."""
    if "possible" in table and table["possible"].equals(table["all"]):
        table = table.drop(columns="possible")
    note = "Pearson's r."
    if "possible" in table:
        note = "Pearson's r, over all rows and over those that can be true in the world."
    if paper:
        pairs = zip(table["of"], table["with"], strict=True)
        table = table.copy()
        table.insert(3, "paper", [published.CORRELATIONS.get(pair) for pair in pairs])
    if len(table):
        title = "Correlations between predictors"
        title = f"Table 2: {title.lower()}" if paper else title
        page.table(table, title, echo=True, name="correlations", note=note)


def fit_title(page: Page, subset: str, outcome: str, paper: bool) -> str:
    """The title of one stepwise table. With `paper`, that for all rows has the published number."""
    name = page.measures[outcome].label if outcome in page.measures else outcome
    if not paper:
        return f"{name}, {subset} rows"
    if subset == "all":
        return f"{published.TABLE[outcome]}: {in_words(page, outcome)}, all prefixes"
    return f"{name}, {subset} prefixes only (not in the paper)"


def fits(table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The outcome, subset and rows of each fit. A subset that only repeats the last is left out."""
    for outcome, rows in table.groupby("outcome", sort=False):
        last = None
        for subset, fit in rows.groupby("subset", sort=False):
            values = fit.drop(columns="subset").reset_index(drop=True)
            if not values.equals(last):
                yield outcome, subset, fit
            last = values


def stepwise_findings(page: Page, regression: pd.DataFrame, paper: bool) -> None:
    """Say how much of each outcome one run's predictors explain, and which of them leads."""
    said: dict[str, str] = {}
    for outcome, subset, fit in fits(regression):
        name, r2 = in_words(page, outcome), fit["r2_added"].sum(min_count=1)
        if pd.isna(r2):
            said.setdefault(
                outcome, f"There is no fit for {name}: it is constant, or has too few values."
            )
            continue
        predictor, gain = fit[["predictor", "r2_added"]].iloc[0]
        first = f"the best single one is {in_words(page, predictor)}, with {gain:.1%}"
        if subset != "all":
            said[outcome] += f" On possible prefixes alone they explain {r2:.1%}; {first}."
            continue
        said[outcome] = f"The predictors explain {r2:.1%} of the variance in {name}; {first}."
        if paper:
            said[outcome] += f" {in_the_paper(page, outcome)}"
    for text in said.values():
        page.finding(text)


def in_the_paper(page: Page, outcome: str) -> str:
    """The published result for `outcome`, in a sentence."""
    gains = published.R2_ADDED[outcome]
    first, gain = next(iter(gains.items()))
    return (
        f"The paper's {published.TABLE[outcome]} has {sum(gains.values()):.1%}, and "
        f"{gain:.1%} for {in_words(page, first)}."
    )


def stepwise_section(page: Page, regression: pd.DataFrame, paper: bool) -> None:
    """Add one run's stepwise tables and, with `paper`, the published values beside them."""
    page.text(f"{STEPWISE} p tests the gain. A row is lost if one of its values is undefined.")
    page.text(SHARE)
    for outcome, subset, fit in fits(regression):
        shown = fit[["predictor", "coefficient", "r2_added", "p", "share"]]
        shown = shown.rename(columns={"r2_added": "R² added"})
        total = f"R² = {fit['r2_added'].sum():.3f}" if fit["r2_added"].notna().any() else "no fit"
        if paper and subset == "all":
            shown["paper coef."] = fit["predictor"].map(published.COEFFICIENT[outcome])
            shown["paper R²"] = fit["predictor"].map(published.R2_ADDED[outcome])
            total += f" (paper {shown['paper R²'].sum():.3f})"
        rows = f"n = {fit['n'].iloc[0]:,}, {fit['rows_lost'].iloc[0]:,} lost"
        title = f"{fit_title(page, subset, outcome, paper)}. {total}, {rows}"
        page.table(shown, title, echo=True, name=f"stepwise {outcome} {subset}")


def held_out(facts: dict[str, Any]) -> str:
    """How many sentences are held out, in words. Of a language's discourses, whole ones are."""
    one = "discourse" if "discourses" in facts else "sentence"
    return counted(facts["held_out"], f"{one} is", f"{one}s are") + " held out of training"
