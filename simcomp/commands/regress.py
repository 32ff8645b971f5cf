"""`python -m simcomp.regress`: stepwise regression on logged data, pooled over runs."""

import tempfile
from pathlib import Path
from typing import Any, Self

import pandas as pd
from joblib import Parallel, delayed
from pydantic import model_validator

from simcomp.commands.output import deliver
from simcomp.core.settings import Names, Settings
from simcomp.errors import InputError
from simcomp.report import sections
from simcomp.report.explorer import SHOWN, add_explorer
from simcomp.report.figures import outcomes_against_predictors
from simcomp.report.page import Page
from simcomp.report.pool_report import pool_sections
from simcomp.report.published import PREDICTORS, TIMES
from simcomp.runs.records import Record, find_records, usable
from simcomp.stats import pooling
from simcomp.stats.regression import regress

OUTPUTS = ("regression.csv", "pooled.csv", "effects.csv", "runs.csv")
MAX_PLOTTED = 8  # predictors
SHARED_FROM = 15  # runs; with more, reading on all cores repays starting them


class RegressSettings(Settings):
    runs: Names
    outcomes: Names
    predictors: Names
    shared_rows: bool

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len({*self.outcomes, *self.predictors}) < len(self.outcomes) + len(self.predictors):
            raise ValueError("A column is named twice among outcomes and predictors. Name it once.")
        return self


def _on_shared_rows(tables: list[pd.DataFrame], columns: list[str]) -> list[pd.DataFrame]:
    if not all("prefix" in table for table in tables):
        raise InputError("shared_rows needs a 'prefix' column in every table. Leave it out.")
    shared = set.intersection(*(set(table.dropna(subset=columns)["prefix"]) for table in tables))
    return [t.assign(**{c: t[c].where(t["prefix"].isin(shared)) for c in columns}) for t in tables]


def _pooled(
    records: list[Record],
    words: list[pd.DataFrame],
    regression: pd.DataFrame,
    predictors: list[str],
) -> dict[str, pd.DataFrame]:
    names = [record.name for record in records]
    settings = pooling.differing([record.settings for record in records]).set_axis(names)
    facts = {key: [r.summary.get(key) for r in records] for key in ("seed", "sentences_trained")}
    runs = pd.DataFrame({"run": names, "setting": pooling.labels(settings), **facts})
    regression = regression.merge(runs[["run", "setting", "seed"]], on="run")
    for (outcome, subset), fit in regression.groupby(["outcome", "subset"], sort=False):
        totals = fit.groupby("run")["r2_added"].sum(min_count=1)
        runs[f"R² {outcome}, {subset}"] = runs["run"].map(totals)
    runs["rows_lost"] = runs["run"].map(regression.groupby("run")["rows_lost"].max())
    tables = {"regression": regression, "runs": runs, "pooled": pooling.pool(regression)}
    tables["effects"] = pooling.effects(regression, settings)
    if settings.empty:
        tables["correlations"] = pd.concat(sections.correlation_table(w, predictors) for w in words)
    return tables


def main(config: dict[str, Any], folder: Path) -> None:
    settings = RegressSettings.parse(config)
    outcomes, predictors = settings.outcomes, settings.predictors
    with tempfile.TemporaryDirectory() as scratch:
        found = find_records(settings.runs, Path(scratch))
        records = usable(found)
        ours = records[0].summary.get("command") == "run"
        extra = ["possible", *(["tokens", *SHOWN] if ours else [])]
        columns = [*outcomes, *predictors], extra, ["prefix", "word"]
        readers = Parallel(n_jobs=-1 if len(records) > SHARED_FROM else 1)
        words = readers(delayed(record.words)(*columns) for record in records)
    if settings.shared_rows:
        words = _on_shared_rows(words, [*outcomes, *predictors])
    fits = [regress(w, outcomes, predictors, r.name) for r, w in zip(records, words, strict=True)]
    regression, unit = pd.concat(fits, ignore_index=True), records[0].summary.get("unit")
    paper = unit == "nats" and predictors == PREDICTORS and set(outcomes) <= set(TIMES)
    paper &= all(record.summary.get("published") for record in records)
    names = [record.name for record in records]
    page = Page(f"Regression on {names[0] if len(names) == 1 else f'{len(names)} runs'}")
    if unit:
        page.text(f"Information is in {unit}.", echo=True)
    if left_out := {record.name: record.left_out for record in found if record.left_out}:
        page.table(pd.DataFrame(left_out.items(), columns=["run", "reason"]), "Left out", echo=True)
    if len(records) > 1:
        tables = _pooled(records, words, regression, predictors)
        pool_sections(page, tables, predictors, paper)
        labels = list(tables["runs"]["setting"])
    else:
        tables, labels = {"regression": regression}, names
        if records[0].summary.get("converged") is False:
            page.warning("This run did not converge: its network has not learnt the language.")
        sections.correlation_section(page, sections.correlation_table(words[0], predictors), paper)
        sections.stepwise_section(page, regression, paper)
        plotted = outcomes[:MAX_PLOTTED], predictors[:MAX_PLOTTED]
        page.figure(outcomes_against_predictors(words[0], *plotted))
    if ours:
        add_explorer(page, labels, words, str(unit))
    tables.pop("correlations", None)
    deliver(folder, "regress", unit, tables, page, runs=names, left_out=left_out)
