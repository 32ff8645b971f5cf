"""The report on a world and a language."""

from typing import Any

import pandas as pd

from simcomp.report import comprehension, sections
from simcomp.report.display import counted
from simcomp.report.page import Page
from simcomp.report.run_figures import BELIEFS, believed_against_exact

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
        page.table(queries.map(_answer), echo=True, data=queries)
    return page


def _answer(cell: str | float) -> str:
    """A cell of the table of queries. A probability has six digits, however small it is."""
    if isinstance(cell, str):
        return cell
    return "undefined" if pd.isna(cell) else f"{cell:.6g}"


def _world(page: Page, facts: dict[str, Any], beliefs: pd.DataFrame) -> None:
    said = (
        "The probabilities that the situation vectors give (the beliefs) differ from the exact "
        f"ones by at most {facts['belief_error']:.3f}."
    )
    if pd.notna(r := facts["belief_correlation"]):
        pairs = beliefs["kind"].eq("pair").sum()
        said += f" Over {pairs:,} pairs of atoms, the two correlate at r = {r:.4f}."
    page.finding(said)
    comprehension.vector_warning(page, facts)
    fixed = []
    for kind in ("never", "always"):
        names = facts[f"{kind}_true"]
        more = f", and {len(names) - ECHOED:,} more" if len(names) > ECHOED else ""
        fixed.append(f"{kind.capitalize()} true: {', '.join(names[:ECHOED]) or 'no atom'}{more}.")
    page.finding(" ".join(fixed))
    page.heading("World")
    page.figure(believed_against_exact(beliefs), BELIEFS, "beliefs")


def _language(
    page: Page, facts: dict[str, Any], sentences: pd.DataFrame, ambiguous: pd.DataFrame
) -> None:
    page.heading("Language")
    page.text(
        f"A network that ignores its input has a squared error of {facts['error_baseline']:,.1f} "
        f"at best (the baseline). An ideal learner has {facts['error_floor']:,.1f} (the floor).",
        echo=True,
    )
    if blank := facts["zero_belief_sentences"]:
        have = counted(blank, "sentence has", "sentences have")
        page.finding(f"{have} a belief of exactly 0, and so no semantic surprisal.")
    if facts["held_out"]:
        page.text(f"{sections.held_out(facts)}.", echo=True)
    if "impossible_sentences" in facts:
        impossible = sentences.loc[~sentences["possible"], "sentence"]
        page.finding(f"{_are(len(impossible))} impossible in this world.")
        shortest = sorted(impossible, key=lambda text: text.count(" "))[:EXAMPLES]
        _examples(page, "The shortest impossible sentences", shortest)
    page.finding(f"{_are(facts['ambiguous_sentences'])} ambiguous.")
    readings = []
    for sentence in ambiguous["sentence"].unique()[:EXAMPLES]:
        meanings = ambiguous.loc[ambiguous["sentence"] == sentence, "meaning"].head(EXAMPLES)
        readings.append(f"{sentence}: {'; or '.join(meanings)}")
    _examples(page, "The first ambiguous sentences, with their meanings", readings)
    comprehension.space_section(page, sentences)


def _are(count: int) -> str:
    return counted(count, "sentence is", "sentences are")


def _examples(page: Page, title: str, examples: list[str]) -> None:
    if examples:
        page.examples(f"{title}:", examples)
