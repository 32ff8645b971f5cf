"""The report on a model that reads sentences or items."""

from collections.abc import Sequence

import pandas as pd

from simcomp.core.model import Model
from simcomp.report.display import shortened
from simcomp.report.experiment import experiment_sections
from simcomp.report.explorer import add_sentences_read
from simcomp.report.labels import POSITION, label, unit_of
from simcomp.report.page import Page
from simcomp.report.reading_figures import heat_map, settling_trajectory, word_profile
from simcomp.stats.items import Experiment

SHOWN = 3  # sentences with sections of their own
COLUMNS = 6  # measures in one table, so that it fits a terminal and a sheet of paper
QUOTED = 80  # letters of a sentence in a finding


def reading_page(
    model: Model,
    words: pd.DataFrame,
    source: str,
    outcomes: Sequence[str],
    result: Experiment | None = None,
) -> Page:
    """The findings of a reading, with the sections on its experiment if it is one.

    Args:
        model: The reader.
        words: What it gave.
        source: What it read, for the title.
        outcomes: The measures to report on.
        result: What `stats.experiment` gave for these words.
    """
    runs = model.facts.get("runs", [])
    reader = model.name
    if runs:
        reader = f"run {runs[0]}" if len(runs) == 1 else f"{len(runs)} runs"
    page = Page(f"{source}, read by {reader}", model.description)
    unit, sentences = unit_of(words), words["sentence_id"].nunique()
    page.define([*model.measures, *model.notes, POSITION], unit)
    readers = f"Runs: {len(runs):,}. " if runs else ""
    page.text(f"{readers}Sentences: {sentences:,}. Information is in {unit}.", echo=True)
    for caveat in model.caveats(words):
        page.warning(caveat)
    if result is not None:
        experiment_sections(page, result, words)
    else:
        for outcome in outcomes:
            page.finding(_highest(words, outcome))
    if sentences > 1:
        add_sentences_read(page, words, [*outcomes, *(m.name for m in model.measures)])
    return page


def sentence_section(
    page: Page, rows: pd.DataFrame, model: Model, outcomes: Sequence[str], echo: bool
) -> None:
    """Add one sentence's `rows` from `read`: a figure of any `outcomes`, and all values."""
    number, names = rows["sentence_id"].iloc[0], [measure.name for measure in model.measures]
    page.heading(rows["sentence"].iloc[0])
    if outcomes:
        figure = word_profile(rows, outcomes)
        page.figure(figure, "The values at each word.", f"words-{number}", png=False)
    columns = [*names, *(note.name for note in model.notes)]
    for start in range(0, len(columns), COLUMNS):
        shown = rows[["position", "word", *columns[start : start + COLUMNS]]]
        note = f"Information is in {unit_of(rows)}. An empty cell is undefined."
        page.table(shown, name=f"words-{number}-part-{1 + start // COLUMNS}", note=note)
    for start in range(0, len(names) if echo else 0, COLUMNS):
        page.terminal(rows[["word", *names[start : start + COLUMNS]]])


def network_figures(
    page: Page, number: int, scores: pd.DataFrame | None, course: pd.DataFrame, threshold: float
) -> None:
    """Add what a run's `infer` and `trajectory` gave for the sentence with this `number`."""
    if scores is not None:
        caption = (
            "What is understood after each word. A comprehension score goes from −1 (surely "
            "false) through 0 (as likely as before the sentence) to 1 (surely true)."
        )
        page.figure(heat_map(scores), caption, f"understood-{number}", png=False)
    caption = (
        "After each word, the network's output moves until its rate of change falls to the dotted "
        "line. The time that this takes is the word's settling time."
    )
    page.figure(settling_trajectory(course, threshold), caption, f"settling-{number}", png=False)


def _highest(words: pd.DataFrame, outcome: str) -> str:
    """The mean of `outcome` over the words, and the word at which it is highest."""
    name = label(outcome, unit_of(words))
    by_word = words.groupby(["sentence_id", "position", "sentence", "word"])[outcome]
    means = by_word.mean().dropna()
    if means.empty:
        return f"{name} is undefined at every word."
    number, position, sentence, word = means.idxmax()
    place = f"word {position}"
    if words["sentence_id"].nunique() > 1:
        place += f" of sentence {number}, '{shortened(sentence, QUOTED)}'"
    defined = "" if len(means) == by_word.ngroups else f" of {by_word.ngroups:,} that have a value"
    return (
        f"{name} is highest at '{word}' ({place}): {means.max():z,.3f}. "
        f"Its mean is {means.mean():z,.3f}, over {len(means):,} words{defined}."
    )
