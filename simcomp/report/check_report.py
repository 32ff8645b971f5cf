"""The report on a world and a language."""

from typing import Any

import pandas as pd

from simcomp.report import comprehension, sections
from simcomp.report.page import Page
from simcomp.report.run_figures import believed_against_exact

EXAMPLES = 5  # sentences of each kind that the terminal shows
ECHOED = 50  # atoms that the terminal lists


def check_report(facts: dict[str, Any], tables: dict[str, pd.DataFrame], description: str) -> Page:
    """The page for the `facts` and the tables of a `Diagnosis`, and what it is a diagnosis of."""
    page = Page(f"Check of {description[0].lower()}{description[1:]}")
    sections.counts(page, facts)
    if len(tables["beliefs"]):
        _world(page, facts, tables["beliefs"])
        is_short = tables["queries"].empty and len(tables["priors"]) <= ECHOED
        note = "Each atom's exact probability, and the belief that its situation vector gives."
        page.table(tables["priors"], "Priors", echo=is_short, note=note)
    if len(tables["sentences"]):
        _language(page, facts, tables["sentences"], tables["ambiguous"])
    if len(queries := tables["queries"]):
        page.heading("Queries")
        digits = queries.map(lambda value: value if isinstance(value, str) else f"{value:.6g}")
        page.table(digits.replace("nan", "undefined"), echo=True, data=queries)
    return page


def _world(page: Page, facts: dict[str, Any], beliefs: pd.DataFrame) -> None:
    page.finding(
        f"Over {beliefs['kind'].eq('pair').sum():,} pairs of atoms, beliefs and exact "
        f"probabilities correlate at r = {facts['belief_correlation']:.4f}. The largest "
        f"difference is {facts['belief_error']:.3f}."
    )
    comprehension.vector_warning(page, facts)
    fixed = []
    for kind in ("never", "always"):
        names = facts[f"{kind}_true"]
        more = f", and {len(names) - ECHOED:,} more" if len(names) > ECHOED else ""
        fixed.append(f"{kind.capitalize()} true: {', '.join(names[:ECHOED]) or 'no atom'}{more}.")
    page.finding(" ".join(fixed))
    page.heading("World")
    caption = (
        "What the situation vectors make believed, against the world's own probabilities: for "
        "atoms, and for conjunctions of two. On the line they agree."
    )
    page.figure(believed_against_exact(beliefs), caption, "beliefs")


def _language(
    page: Page, facts: dict[str, Any], sentences: pd.DataFrame, ambiguous: pd.DataFrame
) -> None:
    page.heading("Language")
    page.text(
        f"Squared error at the last word: {facts['error_baseline']:,.1f} for the best constant "
        f"output (the baseline), {facts['error_floor']:,.1f} for an ideal learner (the floor).",
        echo=True,
    )
    if blank := facts["zero_belief_sentences"]:
        page.finding(f"{blank:,} sentences have a belief of exactly 0.")
    if facts["held_out"]:
        page.text(f"{facts['held_out']:,} sentences are held out.", echo=True)
    if "impossible_sentences" in facts:
        impossible = sentences.loc[~sentences["possible"], "sentence"]
        page.finding(f"{len(impossible):,} sentences are impossible in this world.")
        shortest = sorted(impossible, key=lambda text: text.count(" "))[:EXAMPLES]
        _examples(page, "The shortest impossible sentences", shortest)
    page.finding(f"{facts['ambiguous_sentences']:,} sentences are ambiguous.")
    readings = []
    for sentence in ambiguous["sentence"].unique()[:EXAMPLES]:
        meanings = ambiguous.loc[ambiguous["sentence"] == sentence, "meaning"].head(EXAMPLES)
        readings.append(f"{sentence}: {'; or '.join(meanings)}")
    _examples(page, "The first ambiguous sentences, with their meanings", readings)
    comprehension.space_section(page, sentences)


def _examples(page: Page, title: str, examples: list[str]) -> None:
    if examples:
        page.examples(f"{title}:", examples)
