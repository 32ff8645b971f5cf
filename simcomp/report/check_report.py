"""The report on a world and a language."""

from typing import Any

import pandas as pd

from simcomp.report import sections
from simcomp.report.figures import believed_against_exact
from simcomp.report.page import Page

EXAMPLES = 5
ECHOED = 50  # atoms that the terminal lists


def check_report(facts: dict[str, Any], tables: dict[str, pd.DataFrame]) -> Page:
    """The page for the `facts` and the tables of a `Diagnosis`."""
    page = Page("simcomp check")
    sections.counts(page, facts)
    if len(tables["beliefs"]):
        _world(page, facts, tables["beliefs"])
        is_short = tables["queries"].empty and len(tables["priors"]) <= ECHOED
        page.table(tables["priors"], "Priors", echo=is_short)
    if len(tables["sentences"]):
        _language(page, facts, tables["sentences"], tables["ambiguous"])
    if len(tables["queries"]):
        page.heading("Queries")
        digits = tables["queries"].map(lambda v: v if isinstance(v, str) else f"{v:.6g}")
        page.table(digits.replace("nan", "undefined"), echo=True)
    return page


def _world(page: Page, facts: dict[str, Any], beliefs: pd.DataFrame) -> None:
    page.heading("World")
    for kind in ("never", "always"):
        names = facts[f"{kind}_true"]
        more = f", and {len(names) - ECHOED:,} more" if len(names) > ECHOED else ""
        listed = ", ".join(names[:ECHOED]) or "no atom"
        page.text(f"{kind.capitalize()} true: {listed}{more}.", echo=True)
    page.text(
        f"Over {beliefs['kind'].eq('pair').sum():,} pairs of atoms, beliefs and exact "
        f"probabilities correlate at r = {facts['belief_correlation']:.4f}. The largest "
        f"difference is {facts['belief_error']:.3f}.",
        echo=True,
    )
    page.figure(believed_against_exact(beliefs), "Atoms, and conjunctions of two atoms.")


def _language(
    page: Page, facts: dict[str, Any], sentences: pd.DataFrame, ambiguous: pd.DataFrame
) -> None:
    page.heading("Language")
    if "impossible_sentences" in facts:
        impossible = sentences.loc[~sentences["possible"], "sentence"]
        page.text(f"\n{len(impossible):,} sentences are impossible in this world.", echo=True)
        for example in sorted(impossible, key=lambda text: text.count(" "))[:EXAMPLES]:
            page.text(f"  {example}", echo=True)
    page.text(f"{facts['ambiguous_sentences']:,} sentences are ambiguous.", echo=True)
    for sentence in ambiguous["sentence"].unique()[:EXAMPLES]:
        meanings = ambiguous.loc[ambiguous["sentence"] == sentence, "meaning"].head(EXAMPLES)
        page.text(f"  {sentence}: {'; or '.join(meanings)}", echo=True)
    if blank := facts["zero_belief_sentences"]:
        page.text(f"{blank:,} sentences have a belief of exactly 0.", echo=True)
    if facts["held_out"]:
        page.text(f"{facts['held_out']:,} sentences are held out.", echo=True)
    page.text(
        f"Squared error at the last word: {facts['error_baseline']:,.1f} for the best constant "
        f"output (the baseline), {facts['error_floor']:,.1f} for an ideal learner (the floor).",
        echo=True,
    )
