"""Stepwise regression on logged runs or on any tables, run by run and pooled."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from simcomp.core.defaults import defaults
from simcomp.errors import InputError
from simcomp.report.explorer import EXPLORED_NUMBERS, EXPLORED_TEXT
from simcomp.runs.description import describe
from simcomp.runs.logged import Logged, by_run, read_record, shared_unit
from simcomp.runs.records import find_records, usable
from simcomp.stats import pooling
from simcomp.stats.columns import names, numbers, require
from simcomp.stats.regression import correlation_table, regress
from simcomp.stats.result import Regression

Source: TypeAlias = str | Path | pd.DataFrame

PARALLEL_FROM = 15  # runs; with more, reading on all cores repays starting them
WORD_KEYS = [["prefix"], ["sentence", "position"]]  # what names a word, in a run and after `read`


def regress_runs(
    runs: Source | Sequence[Source],
    outcomes: str | Sequence[str] | None = None,
    predictors: str | Sequence[str] | None = None,
    shared_rows: bool | None = None,
) -> Regression:
    """Fit each run by stepwise regression, and pool those that differ only in their seed.

    This is `python -m simcomp.regress`, whose defaults it has.

    Args:
        runs: A run's folder, a folder of runs, a table's file, a W&B address, a DataFrame, or a
            list of these. A table that several runs read is fitted run by run.
        outcomes: The columns to explain.
        predictors: The columns that explain them.
        shared_rows: Whether to keep only the words whose values are defined in every run.

    Returns:
        The tables `regression`, `runs`, `pooled`, `effects` and `correlations`, as attributes.
    """
    default = defaults("regress")
    outcomes = names(default["outcomes"] if outcomes is None else outcomes)
    predictors = names(default["predictors"] if predictors is None else predictors)
    shared_rows = default["shared_rows"] if shared_rows is None else shared_rows
    sources = [runs] if isinstance(runs, str | Path | pd.DataFrame) else list(runs)
    if not (sources and outcomes):
        raise InputError("A regression needs a run and an outcome. Name one of each.")
    if set(outcomes) & set(predictors):
        raise InputError("A column is named twice among outcomes and predictors. Name it once.")

    columns = [*outcomes, *predictors]
    tables, left_out = _read(sources, columns, shared_rows)
    logged = tables if "run" in columns else by_run(tables)  # a `run` that is fitted is the user's
    unit = shared_unit(logged)
    if shared_rows:
        logged = _on_shared_rows(logged, columns)
    fits = [regress(run.words, outcomes, predictors, run.name) for run in logged]
    regression = pd.concat(fits, ignore_index=True)
    pairs = [correlation_table(run.words, predictors).assign(run=run.name) for run in logged]
    settings, overview = _overview(logged, regression)
    grouped = regression.merge(overview[["run", "setting", "seed"]], on="run")
    as_published = (
        unit == "nats"
        and predictors == default["predictors"]
        and set(outcomes) <= set(default["outcomes"])
        and all(run.summary.get("published") for run in logged)
    )
    return Regression(
        regression=grouped if len(logged) > 1 else regression,
        runs=overview,
        pooled=pooling.pool(grouped),
        effects=pooling.effects(grouped, settings),
        correlations=pd.concat(pairs, ignore_index=True),
        words={run.name: run.words for run in logged},
        left_out=left_out,
        unconverged=[run.name for run in logged if run.summary.get("converged") is False],
        outcomes=outcomes,
        predictors=predictors,
        unit=unit,
        as_published=as_published,
        description=_description(logged),
        reports={run.name: run.report for run in logged if run.report and run.report.is_file()},
    )


def _read(
    sources: list[Source], columns: list[str], shared_rows: bool
) -> tuple[list[Logged], dict[str, str]]:
    """The tables of the `sources`, and the reason for each run that is left out."""
    frames = [source for source in sources if isinstance(source, pd.DataFrame)]
    tables = [Logged(f"table {number}", frame) for number, frame in enumerate(frames, 1)]
    paths = [source for source in sources if not isinstance(source, pd.DataFrame)]
    if not paths:
        return tables, {}
    with tempfile.TemporaryDirectory() as scratch:
        found = find_records(paths, Path(scratch))
        records = usable(found)
        numeric, text = ["possible"], []  # further columns, read where a table has them
        if records[0].summary.get("command") == "run":
            numeric, text = [*numeric, *EXPLORED_NUMBERS], EXPLORED_TEXT
        elif shared_rows:
            numeric, text = [*numeric, "position"], ["prefix", "sentence"]
        readers = Parallel(n_jobs=-1 if len(records) > PARALLEL_FROM else 1)
        read = readers(delayed(read_record)(record, columns, numeric, text) for record in records)
    return read + tables, {record.name: record.left_out for record in found if record.left_out}


def _description(runs: list[Logged]) -> str:
    """The runs' world, seeds and shared settings; nothing if some table is not a run's."""
    if not all(run.summary.get("command") == "run" and run.settings for run in runs):
        return ""
    return describe([run.settings for run in runs], [run.summary.get("seed") for run in runs])


def _on_shared_rows(runs: list[Logged], columns: list[str]) -> list[Logged]:
    """The runs with `columns` emptied for each word that lacks a value in any run."""
    keys = next((k for k in WORD_KEYS if all(set(k) <= set(run.words) for run in runs)), None)
    if keys is None:
        raise InputError(
            "shared_rows needs a column 'prefix', or 'sentence' and 'position', in every table. "
            "Leave it out."
        )
    words = [run.words.set_index(keys).index for run in runs]
    shared = words[0]
    for run, own in zip(runs, words, strict=True):
        require(run.words, columns, "The regression needs")
        defined = np.isfinite([numbers(run.words, name) for name in columns]).all(axis=0)
        shared = shared.intersection(own[defined])
    kept = []
    for run, own in zip(runs, words, strict=True):
        emptied = {name: run.words[name].where(own.isin(shared)) for name in columns}
        kept.append(replace(run, words=run.words.assign(**emptied)))
    return kept


def _overview(runs: list[Logged], regression: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The settings that differ between the runs, and the table with a row for each."""
    index = pd.Index([run.name for run in runs], name="run")
    settings = pooling.differing([run.settings for run in runs]).set_axis(index)
    labels = pooling.labels(settings)
    if any(run.setting for run in runs):  # a table gives a setting's label, but not its parts
        labels = [run.setting or label for run, label in zip(runs, labels, strict=True)]
        settings = pd.DataFrame({"group": labels}, index)
    overview = pd.DataFrame({"setting": labels}, index)
    for fact in ("seed", "sentences_trained"):
        overview[fact] = [run.summary.get(fact) for run in runs]
    for (outcome, subset), fit in regression.groupby(["outcome", "subset"], sort=False):
        overview[f"R² {outcome}, {subset}"] = fit.groupby("run")["r2_added"].sum(min_count=1)
    overview["rows_lost"] = regression.groupby("run")["rows_lost"].max()
    return settings, overview.reset_index()
