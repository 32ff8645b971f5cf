"""`python -m simcomp.read`: trained models read sentences or experimental items."""

from pathlib import Path
from typing import Any, Self

import pandas as pd
from pydantic import model_validator

from simcomp import stats
from simcomp.commands.output import deliver
from simcomp.core.columns import INFORMATION, MEASURES, ONLINE
from simcomp.core.files import Table, read_sentences
from simcomp.core.settings import Names, Settings
from simcomp.core.text import Sentences
from simcomp.errors import InputError, nearest
from simcomp.report.experiment import experiment_sections
from simcomp.report.page import Page
from simcomp.report.reading_figures import heat_map, settling_trajectory
from simcomp.runs.reader import Reader
from simcomp.runs.records import Record, find_records, usable
from simcomp.runs.stored import load
from simcomp.stats import pooling

OURS = ["position", "word", *MEASURES, "possible", "in_language", "sentence_id"]
OURS += ["run", "seed", "setting"]
SHOWN = 3  # sentences with figures
INFERRED = 100  # sentences up to which every atom is scored unasked


class ReadSettings(Settings):
    run: Names
    sentences: str | None
    sentence: str | None
    infer: str | None
    outcomes: Names
    factors: Names

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.sentences is None) == (self.sentence is None):
            raise ValueError("Give either sentences=FILE or sentence='some words'.")
        for name in (name for name in self.outcomes if name not in MEASURES):
            raise ValueError(f"outcomes: there is no measure '{name}'.{nearest(name, MEASURES)}")
        return self


def _input(settings: ReadSettings) -> Table:
    if settings.sentences is None:
        return Table(Path("sentence"), {"sentence": [str(settings.sentence)]}, [1])
    table = read_sentences(settings.sentences, [*stats.ITEM_COLUMNS, *settings.factors])
    for name in (name for name in table.columns if name.casefold() in OURS):
        raise InputError(f"{table.path}: the output has its own column '{name}'. Rename yours.")
    return table


def _sentence_sections(
    page: Page, reader: Reader, words: pd.DataFrame, formulas: list[str] | None
) -> None:
    several = words["sentence_id"].iloc[-1] > 1
    for _, rows in words[words["sentence_id"] <= SHOWN].groupby("sentence_id"):
        page.heading(sentence := rows["sentence"].iloc[0])
        page.table(rows[["word", "time", *INFORMATION]], echo=not several)
        page.table(rows[["word", "time_ideal", "s_sem_exact", *ONLINE]], echo=not several)
        if reader.space:
            scores = reader.infer(sentence, formulas).iloc[:, 3:]
            page.figure(heat_map(list(rows["word"]), scores), "What is understood after each word.")
            if formulas and not several:
                page.terminal(scores.set_axis(rows["word"].to_numpy()).reset_index(names="word"))
        figure = settling_trajectory(
            reader.trajectory(sentence, formulas), reader.settling.threshold
        )
        page.figure(figure, "The output settles on each word until its rate meets the dotted line.")


def _overview(page: Page, records: list[Record], words: pd.DataFrame, unit: str) -> None:
    counts = words["run"].nunique(), words["sentence_id"].max()
    page.text("Runs: {:,}. Sentences: {:,}. Information is in {}.".format(*counts, unit), echo=True)
    for record in records:
        if record.left_out:
            page.warning(f"{record.name} is left out: {record.left_out}.")
        elif not record.summary["converged"]:
            page.warning(f"{record.name} did not converge: it has not learnt the language.")
    if outside := words.loc[~words["in_language"], "sentence_id"].nunique():
        page.warning(
            f"Sentences that leave the language, and keep only the network's values: {outside:,}."
        )


def main(config: dict[str, Any], folder: Path) -> None:
    settings = ReadSettings.parse(config)
    table, found = _input(settings), find_records(settings.run)
    texts, own = table.text("sentence"), table.frame().drop(columns="sentence")
    own.index += 1
    if experiment := "critical_position" in own:
        places = [table.where(row) for row in range(len(own))]
        stats.check_items(Sentences(table.frame(), places, str(table.path)), settings.factors)
    formulas = [text.strip() for text in (settings.infer or "").split(";") if text.strip()]
    asked = None if formulas in ([], ["atoms"]) else formulas
    records, page, details = usable(found), Page("simcomp read"), Page("")
    labels = pooling.labels(pooling.differing([record.settings for record in records]))
    words, inferences = [], []
    for record, label in zip(records, labels, strict=True):
        reader = load(record.place)
        for row, text in enumerate(texts if settings.sentences else []):
            reader.tokens(text, table.where(row))
        read = reader.read(texts).join(own, on="sentence_id")
        words.append(read.assign(run=record.name, seed=record.summary["seed"], setting=label))
        if formulas or (reader.space and len(texts) <= INFERRED):
            inferences.append(reader.infer(texts, asked).assign(run=record.name))
        if record is records[0]:
            _sentence_sections(details, reader, read, asked)
    tables = {"words": pd.concat(words), "inferences": pd.concat(inferences or [pd.DataFrame()])}
    unit = records[0].summary["unit"]
    _overview(page, found, tables["words"], unit)
    if experiment:
        result = stats.experiment(tables["words"], settings.outcomes, settings.factors)
        experiment_sections(page, result)
        tables |= result._asdict()
    if len(records) > 1 or len(texts) > SHOWN:
        page.text(f"Below are the first sentences as run {records[0].name} reads them.")
    page.extend(details)
    runs = [record.name for record in records]
    deliver(folder, "read", unit, tables, page, sentences=len(texts), runs=runs)
