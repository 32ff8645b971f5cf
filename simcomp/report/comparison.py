"""The report of a comparison with people."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simcomp.report.comparison_figures import effect_shapes, gains, predictor_label, profiles_of
from simcomp.report.labels import POSITION
from simcomp.report.page import Page
from simcomp.report.style import BLUE, GREY
from simcomp.stats.comparison.tables import Comparison

MAIN = ["outcome", "predictor", "n", "delta_loglik", "delta_loglik_cv", "slope", "se", "p"]
MAX_VALUES = 2_000_000  # in the part that shows any sentence: about 14 MB of page
MAX_PANELS = 120  # of shapes, each of which takes about 40 ms to draw
HEADERS = {
    "delta_loglik": "gain",
    "delta_loglik_cv": "held-out gain",
    "se": "SE",
    "se_robust": "robust SE",
    "p_model": "p (model)",
    "words_back": "words back",
    "held_out_by": "held out by",
}


def comparison_page(comparison: Comparison, title: str = "Models against people") -> Page:
    """The report.html of `compare`. Save it with `.write(path)`."""
    page, table = Page(title), comparison.table
    for column, measure in comparison.measures.items():
        named = replace(measure, name=column, label=predictor_label(column))
        page.define([named if ":" in column else measure], comparison.unit)
    if "position" in [*comparison.baseline, *table["predictor"]]:
        page.define([POSITION])
    for caveat in comparison.caveats:
        page.warning(caveat)
    for outcome, own in table.groupby("outcome", sort=False):
        page.finding(_best(str(outcome), own), echo=len(own) == len(table))
    page.text(_what_was_fitted(comparison), echo=True)
    page.heading("Gains")
    caption = (
        "How much each predictor adds to the baseline. If the held-out gain is near 0 or below, "
        "the predictor does not help with new text."
    )
    page.figure(gains(table), caption, name="gains")
    note = (
        "The slope is the change in the outcome at a word for each unit of the predictor at that "
        "word. p and the robust SE allow for rows that share a sentence, a word or a participant. "
        "SE and p (model) do not, and are what R gives. p is not corrected for the number of "
        f"tests, which is {table['p'].count()}."
    )
    shown = table[[*MAIN, "se_robust", "p_model"]]
    _table(page, shown, "Gains in log-likelihood (nats)", "gains", note)
    page.terminal(table[MAIN], "Gains in log-likelihood (nats)")
    if comparison.spillover:
        title = "Slopes at the word itself (0) and at previous words"
        _table(page, comparison.slopes, title, "slopes")
    if len(comparison.pairs):
        page.heading("One predictor against another")
        note = (
            "The predictor's held-out gain minus the other's. p is from a paired permutation test."
        )
        clearest_first = comparison.pairs.sort_values("p", kind="stable")
        _table(page, clearest_first, "Pairs of predictors, the clearest first", "pairs", note)
    _add_shapes(page, comparison)
    _add_sentences(page, comparison)
    page.heading("The rows of the data")
    _table(page, comparison.methods, "Used", "used")
    if len(comparison.left_out):
        page.table(comparison.left_out, "Left out", echo=True)
    return page


def _table(page: Page, table: pd.DataFrame, title: str, name: str, note: str = "") -> None:
    """The page has words for the columns, and the CSV file their names."""
    page.table(table.rename(columns=HEADERS), title, name=name, note=note, data=table)


def _best(outcome: str, rows: pd.DataFrame) -> str:
    """The predictor with the largest gain on one outcome, in words."""
    best = rows.sort_values(["delta_loglik_cv", "delta_loglik"], ascending=False).iloc[0]
    if np.isnan(best["cv_low"]):
        return f"{outcome}: too few rows to say which predictor helps with new text."
    among = f"of {len(rows)} predictors, the best is " if len(rows) > 1 else "the predictor is "
    verdict = "is clearly above 0" if best["cv_low"] > 0 else "is not clearly above 0"
    return (
        f"{outcome}: {among}{predictor_label(best['predictor'])}. Its held-out gain of "
        f"{best['delta_loglik_cv']:.1f} nats {verdict} "
        f"(95% interval {best['cv_low']:.1f} to {best['cv_high']:.1f})."
    )


def _what_was_fitted(comparison: Comparison) -> str:
    said = (
        "A gain is the rise in log-likelihood when a predictor is added to the baseline. "
        "A held-out gain is measured on text that was left out of the fit. "
        f"Baseline: {', '.join(comparison.baseline) or 'a constant'}. "
        f"Previous words included (spillover): {comparison.spillover}."
    )
    if comparison.methods["fit"].eq("mixed").any():
        said += " Mixed fits, with intercepts for participants and words."
    return said + (f" Information is in {comparison.unit}." if comparison.unit else "")


def _add_shapes(page: Page, comparison: Comparison) -> None:
    page.heading("The shape of each effect")
    page.text(
        "The words are sorted by the predictor and split into up to ten groups. A dot is a "
        "group's mean outcome, after the other terms of the regression are subtracted. Bars are "
        "1.96 standard errors across words, and the line is the fitted slope."
    )
    outcomes = comparison.table["outcome"].unique()
    room = max(1, MAX_PANELS // comparison.table["predictor"].nunique())
    for number, outcome in enumerate(outcomes[:room], 1):
        caption = f"The effect of each predictor on {outcome}."
        page.figure(effect_shapes(comparison, outcome), caption, name=f"shapes-{number}")
    if len(outcomes) > room:
        page.text(f"The page has room for the first {room} outcomes. shapes.csv has them all.")


def _add_sentences(page: Page, comparison: Comparison) -> None:
    outcomes, predictors = (comparison.table[name].unique() for name in ("outcome", "predictor"))
    words = comparison.words
    room = MAX_VALUES // ((len(predictors) + 2) * (len(outcomes) + 1))
    last = words["sentence_id"].iloc[: max(room, 1)].max()
    shown = words["sentence_id"] <= last
    data: dict[str, Any] = {
        "sentences": words.loc[shown & words["position"].eq(1), "sentence"].tolist(),
        "lengths": words[shown].groupby("sentence_id").size().tolist(),
        "colours": ["black", GREY, BLUE],
        "predictors": [
            {"name": predictor_label(name, comparison.unit), "values": _rounded(words[name][shown])}
            for name in predictors
        ],
        "outcomes": [],
    }
    for outcome in outcomes:
        fits = [profiles_of(comparison, outcome, name)[shown] for name in predictors]
        lines = [fits[0]["people"], fits[0]["baseline"], *(fit["predicted"] for fit in fits)]
        data["outcomes"].append({"name": outcome, "lines": list(map(_rounded, lines))})
    page.heading("Any sentence, word by word")
    page.text(
        "The lines are what people did and what the regressions predict, at the words that were "
        "used. The bars are the predictor."
    )
    if not shown.all():
        page.text(f"The page has room for the first {last:,} sentences. words.csv has them all.")
    page.widget("sentences", data)


def _rounded(values: pd.Series) -> list[float | None]:
    return [float(f"{value:.4g}") if np.isfinite(value) else None for value in values]
