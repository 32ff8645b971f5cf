"""The report of one run."""

from typing import Any

import pandas as pd

from simcomp.network.measures import MEASURES
from simcomp.report import figures, sections
from simcomp.report.explorer import add_explorer
from simcomp.report.page import Page
from simcomp.report.published import INFORMATION, PREDICTORS, TIMES
from simcomp.report.read_report import glossary_section


def lost_rows(words: pd.DataFrame) -> pd.DataFrame:
    """How many prefixes have an undefined value, for each cause."""
    causes = {
        "never drawn in training": words["s_syn"].isna(),
        "zero belief": words["s_sem"].isna(),
    }
    possible = words["possible"].eq(1).fillna(False)
    rows = [
        (cause, int(lost.sum()), int((lost & possible).sum())) for cause, lost in causes.items()
    ]
    return pd.DataFrame(rows, columns=["cause", "prefixes", "of which possible"])


def _training(page: Page, facts: dict[str, Any]) -> None:
    state = f"closes {facts['gap_closed']:.1%} of the gap between a constant and an ideal learner"
    if facts["sentences_trained"]:
        state = f"is {facts['error_share']:.2%} of the untrained error, and {state}"
    page.text(f"After {facts['sentences_trained']:,} sentences the error {state}.", echo=True)
    if facts["reused_from"]:
        page.text("The network is reused from an earlier run with the same training.", echo=True)
    if facts["held_out"]:
        held, drawn = facts["held_out"], facts["held_out_drawn"]
        page.text(f"{held:,} sentences were held out; {drawn} of them reached training.", echo=True)


def run_summary(tables: dict[str, pd.DataFrame], facts: dict[str, Any], name: str) -> Page:
    """The part of a run's report that the terminal shows: its training, and the paper's tables."""
    page, words, unit = Page(f"simcomp run {name}"), tables["words"], facts["unit"]
    paper = facts["published"] is not None and unit == "nats"
    warning = (
        "Training did not converge: it stopped at train.max_sentences, so these results describe "
        "a network that has not learnt the language. Raise that limit or, if the curve has "
        "gone flat, try model=gru."
    )
    if not facts["converged"]:
        page.warning(warning)
    sections.counts(page, facts)
    _training(page, facts)
    page.text(f"Information is in {unit}.", echo=True)
    page.heading("Regression")
    sections.correlation_section(page, sections.correlation_table(words, PREDICTORS), paper)
    sections.stepwise_section(page, tables["regression"], paper)
    if (lost := lost_rows(words))["prefixes"].any():
        page.table(lost, "Rows lost", echo=True)
    if len(scores := tables.get("systematicity", pd.DataFrame())):
        groups = scores.groupby("group", sort=False)
        means = groups[["described", "competing", "score"]].mean().assign(sentences=groups.size())
        page.table(means.reset_index(), "Comprehension of held-out sentences", echo=True)
    return page


def run_report(tables: dict[str, pd.DataFrame], facts: dict[str, Any], name: str) -> Page:
    """The whole report of the run with these tables, and these `facts` of its summary.json."""
    page, words, unit = run_summary(tables, facts, name), tables["words"], facts["unit"]
    page.heading("Time against each measure")
    scatter = figures.outcomes_against_predictors(words, TIMES, INFORMATION)
    caption = f"A dot for each prefix. time is the network's, time_ideal the true vectors'; {unit}."
    page.figure(scatter, caption, "times")
    page.heading("Training")
    page.figure(figures.training_curve(tables["curve"], facts), "The training curve.", "training")
    if "beliefs" in tables:
        page.heading("Belief against true probability")
        fit = figures.believed_against_exact(tables["beliefs"], words, unit)
        page.figure(fit, "Atoms, conjunctions of two atoms, and possible prefixes.", "beliefs")
    add_explorer(page, [name], [words], unit)
    glossary_section(page, list(MEASURES), unit)
    return page
