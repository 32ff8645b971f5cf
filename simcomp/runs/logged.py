"""The words of records and DataFrames, as one table for each run."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from simcomp.core.files import read_table
from simcomp.core.units import Unit
from simcomp.runs.names import REPORT
from simcomp.runs.records import Record, refuse_mix

OF_A_RUN = ["run", "seed", "setting"]  # the columns by which `read` tells its runs apart


@dataclass(frozen=True)
class Logged:
    """A table of words, with the `name`, `summary` and `settings` that a `Record` has.

    `setting` names the run's group, where the table itself does. `report` is the page that
    was written with the table.
    """

    name: str
    words: pd.DataFrame
    summary: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    setting: str = ""
    report: Path | None = None


def read_record(
    record: Record, needed: Sequence[str], numeric: Sequence[str], text: Sequence[str]
) -> Logged:
    """The `needed` columns as numbers, and those of `numeric` and `text` that the record has."""
    path = record.place / "words.csv" if record.place.is_dir() else record.place
    optional, numeric = [*numeric, *text, *OF_A_RUN, "unit"], [*needed, *numeric]
    table = read_table(path, needed, optional, numeric=numeric, others=False)
    words = table.frame(numeric)
    report = path.with_name(REPORT) if record.summary else None
    return Logged(record.name, words, record.summary, record.settings, report=report)


def by_run(tables: list[Logged]) -> list[Logged]:
    """Each run on its own: a table in which several read the same words is split.

    Where two tables hold the same setting and seed, they cannot be runs of one study, and each
    table becomes a setting of its own.
    """
    runs = [(table, run) for table in tables for run in _split(table, alone=len(tables) == 1)]
    seeded = [(run.setting, run.summary.get("seed")) for _, run in runs if run.setting]
    if len(tables) > 1 and len(set(seeded)) < len(seeded):
        return [replace(run, setting=f"{table.name} {run.setting}".strip()) for table, run in runs]
    return [run for _, run in runs]


def shared_unit(runs: list[Logged]) -> str | None:
    """The unit of information that the tables or their summaries state. Refuses a mix."""
    examples: dict[str | None, str] = {}
    for run in runs:
        cells = run.words["unit"].dropna().unique() if "unit" in run.words else []
        units = [cell for cell in cells if cell in get_args(Unit)] or [run.summary.get("unit")]
        examples |= dict.fromkeys(units, run.name)
    refuse_mix("unit", examples)
    return next(iter(examples))


def _split(table: Logged, alone: bool) -> list[Logged]:
    """A table that is not `alone` gives its name to its runs, since others may have the same."""
    if not _holds_runs(table.words.columns) or table.words.empty:
        return [table]
    runs = []
    for run, words in table.words.groupby("run", sort=False, dropna=False):
        first = words.iloc[0]
        seed = pd.to_numeric(first.get("seed"), errors="coerce")
        runs.append(
            replace(
                table,
                name=str(run) if alone else f"{table.name}/{run}",
                words=words.reset_index(drop=True),
                summary=table.summary | {"seed": None if pd.isna(seed) else int(seed)},
                setting=str(first.get("setting", "")),
            )
        )
    return runs


def _holds_runs(columns: Collection[str]) -> bool:
    """A column `run` alone may be a user's own, such as a block of trials."""
    return "run" in columns and ("seed" in columns or "setting" in columns)
