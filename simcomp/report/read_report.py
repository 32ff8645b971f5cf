"""The parts of the report on a model that reads sentences."""

from collections.abc import Sequence

import pandas as pd

from simcomp.core.measure import Measure
from simcomp.core.model import Model
from simcomp.report.page import Page
from simcomp.report.reading_figures import heat_map, settling_trajectory, word_profile

COLUMNS = 6  # measures in one table, so that it fits a terminal


def _tables(page: Page, rows: pd.DataFrame, measures: Sequence[Measure], echo: bool) -> None:
    page.heading(rows["sentence"].iloc[0])
    names = [measure.name for measure in measures]
    for start in range(0, len(names), COLUMNS):
        page.table(rows[["word", *names[start : start + COLUMNS]]], echo=echo)


def sentence_sections(page: Page, words: pd.DataFrame, model: Model, unit: str, echo: bool) -> None:
    """For each sentence in a table of `words`, its values, and a figure of the model's outcomes."""
    for _, rows in words.groupby("sentence_id"):
        _tables(page, rows, model.measures, echo)
        page.figure(word_profile(rows, model.outcomes, unit), "The values at each word.")


def network_sections(
    page: Page,
    rows: pd.DataFrame,
    measures: Sequence[Measure],
    scores: pd.DataFrame | None,
    course: pd.DataFrame,
    threshold: float,
    echo: bool,
) -> None:
    """One sentence as a network reads it: its `rows`, the `scores` of what it has understood after
    each word, and the `course` of its settling."""
    _tables(page, rows, measures, echo)
    if scores is not None:
        page.figure(heat_map(list(rows["word"]), scores), "What is understood after each word.")
    caption = "The output settles on each word until its rate meets the dotted line."
    page.figure(settling_trajectory(course, threshold), caption)


def glossary_section(page: Page, measures: Sequence[Measure], unit: str) -> None:
    """What each of the columns means."""
    page.define(measures, unit)
