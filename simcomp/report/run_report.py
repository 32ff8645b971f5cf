"""The report of one run."""

from typing import Any

import pandas as pd

from simcomp.network.measures import MEASURES
from simcomp.report import comprehension, sections
from simcomp.report.explorer import add_explorer
from simcomp.report.labels import POSITION
from simcomp.report.page import Page
from simcomp.report.published import INFORMATION, PREDICTORS, TIMES
from simcomp.report.regression_figures import outcomes_against_predictors
from simcomp.report.run_figures import BELIEFS, believed_against_exact, training_curve
from simcomp.stats.regression import correlation_table

UNLEARNT = "so these results describe a network that has not learnt the language"
LOST = (
    "A regression leaves out these prefixes. One that never came up in training has no syntactic "
    "surprisal, and one whose situation vector is all zeros has no semantic surprisal."
)
NOT_CONVERGED = {
    "limit": f"Training stopped at train.max_sentences, {UNLEARNT}. Raise that limit, or try "
    "another model.",
    "flat": f"Training went flat (the error hardly fell any more) and was stopped, {UNLEARNT}. "
    "Try model=transformer or model=gru, or train on with train.patience=null.",
}


def run_summary(
    tables: dict[str, pd.DataFrame], facts: dict[str, Any], page: Page | None = None
) -> Page:
    """The part of a run's report that the terminal shows: its findings, and the paper's tables.

    Takes the run's `tables` by name, the `facts` of its summary.json, and any `page` to add to.
    """
    page = page or Page("")
    words, unit = tables["words"], facts["unit"]
    paper = facts["published"] is not None and unit == "nats"
    page.define([*MEASURES, POSITION], unit)
    _training(page, facts)
    comprehension.run_findings(page, tables["sentences"], facts)
    sections.stepwise_findings(page, tables["regression"], paper)
    if paper:
        page.finding(sections.WHICH_TO_COMPARE, echo=False)
    sections.counts(page, facts)
    page.text(f"Information is in {unit}.", echo=True)
    page.heading("Regression")
    page.text(
        "There is a row for each prefix: the words of a sentence so far. Its settling time is "
        "regressed on the information that its last word brings, and on that word's position."
    )
    sections.correlation_section(page, correlation_table(words, PREDICTORS), paper)
    sections.stepwise_section(page, tables["regression"], paper)
    if (lost := _lost_rows(words))["prefixes"].any():
        page.table(lost, "Rows lost", echo=True, note=LOST)
    comprehension.worst_section(page, tables["sentences"])
    if len(scores := tables.get("systematicity", pd.DataFrame())):
        _held_out(page, scores)
    return page


def run_report(
    tables: dict[str, pd.DataFrame], facts: dict[str, Any], name: str, description: str
) -> Page:
    """A run's whole report, from its `tables` and `facts`, its folder's `name` and its settings."""
    page = Page(description, f"Run {name}")
    words, unit = tables["words"], facts["unit"]
    run_summary(tables, facts, page)
    page.heading("Time against each measure")
    caption = "Settling times against word information, with a dot for each prefix."
    page.figure(outcomes_against_predictors(words, TIMES, INFORMATION, unit), caption, "times")
    page.heading("Training")
    caption = (
        "The network's error as it trains. The best constant gives one output whatever it reads, "
        "and the ideal learner the best output for each sentence. A network whose error is below "
        "the criterion has converged."
    )
    page.figure(training_curve(tables["curve"], facts), caption, "training")
    if "beliefs" in tables:
        page.heading("Belief against true probability")
        caption = f"{BELIEFS} The third panel has the semantic surprisal of the possible prefixes."
        page.figure(believed_against_exact(tables["beliefs"], words, unit), caption, "beliefs")
    add_explorer(page, [name], [words], unit, tables.get("sentences"))
    return page


def _training(page: Page, facts: dict[str, Any]) -> None:
    verdict = "Training converged" if facts["converged"] else "Training did not converge"
    trained = "No sentences were trained."
    if facts["sentences_trained"]:
        trained = (
            f"After {facts['sentences_trained']:,} sentences the error is "
            f"{facts['error_share']:.2%} of what it was before training."
        )
    page.finding(
        f"{verdict}. {trained} The network has come {facts['gap_closed']:.1%} of the way from one "
        "that ignores its input to an ideal learner."
    )
    if not facts["converged"]:
        page.warning(NOT_CONVERGED[facts["stopped"]])
    if facts["stages"]:
        page.table(pd.DataFrame(facts["stages"]), "Stages of training", echo=True)
    if facts["reused_from"]:
        page.text("The network is reused from an earlier run with the same training.", echo=True)
    if facts["held_out"]:
        drawn = facts["held_out_drawn"]
        page.text(f"{sections.held_out(facts)}, and training drew {drawn} of them.", echo=True)


def _held_out(page: Page, scores: pd.DataFrame) -> None:
    page.heading("Held-out sentences")
    groups = scores.groupby("group", sort=False)
    means = groups[["described", "competing", "score"]].mean().assign(sentences=groups.size())
    note = (
        "Mean comprehension scores, from −1 to 1, of the event that a sentence describes and of "
        "the events that compete with it. The column score is the first minus the second."
    )
    title = "Comprehension of held-out sentences"
    page.table(means.reset_index(), title, echo=True, name="held-out", note=note)


def _lost_rows(words: pd.DataFrame) -> pd.DataFrame:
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
