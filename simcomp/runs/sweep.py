"""Several runs as one model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from simcomp.core.model import Model, refuse_clashes
from simcomp.core.text import Sentences, Texts
from simcomp.core.units import Unit
from simcomp.runs.beliefs import Formulas
from simcomp.runs.config import read_config, scientific
from simcomp.runs.description import describe
from simcomp.runs.records import find_records, usable
from simcomp.runs.run import Run
from simcomp.runs.stored import StoredRun
from simcomp.stats import pooling


class Sweep(Model):
    """The runs in some folders, as participants who all read the same texts.

    Its tables are theirs, one below the other, with the columns `run`, `seed` and `setting`. The
    last names the settings in which the runs differ.

    Attributes:
        runs: Each `Run`.
        left_out: For each run that is failed, unfinished, unconverged or a repeat, the reason.
    """

    def __init__(self, folders: Sequence[str | Path]) -> None:
        found = find_records([str(folder) for folder in folders])
        records = usable(found)
        self.left_out = {record.name: record.left_out for record in found if record.left_out}
        settings = pooling.labels(pooling.differing([record.settings for record in records]))
        stored: list[StoredRun] = []
        self.runs: list[Run] = []
        self._labels = []
        for record, setting in zip(records, settings, strict=True):
            stored.append(StoredRun(record.place, others=stored))
            self.runs.append(Run(stored[-1]))
            self.runs[-1].name = record.name
            self._labels.append(
                {"run": record.name, "seed": record.summary["seed"], "setting": setting}
            )
        self.name = ", ".join(Path(folder).expanduser().resolve().name for folder in folders)
        self.measures = tuple(dict.fromkeys(m for run in self.runs for m in run.measures))
        self.notes, self.outcomes, self.unit = Run.notes, Run.outcomes, self.runs[0].unit

    def __repr__(self) -> str:
        return f"<Sweep {self.name}: {len(self.runs)} runs, {len(self.left_out)} left out>"

    @property
    def description(self) -> str:
        """The world, the seeds, and the settings in which all runs differ from the defaults."""
        settings = [scientific(read_config(run.folder)) for run in self.runs]
        return describe(settings, [run.summary["seed"] for run in self.runs])

    @property
    def facts(self) -> dict[str, Any]:
        """The names of its runs."""
        return {"runs": [run.name for run in self.runs]}

    @property
    def words(self) -> pd.DataFrame:
        """Every run's table of prefixes."""
        return self.table("words")

    def table(self, name: str) -> pd.DataFrame:
        """Every run's table of that name, such as `regression` or `curve`."""
        return self._stacked([run.table(name) for run in self.runs])

    def read(
        self, texts: Texts | Sentences, unit: Unit | None = None, context: str | None = None
    ) -> pd.DataFrame:
        """What each run's `read` gives."""
        given = Sentences.of(texts, [context] if context else [])
        refuse_clashes(given, list(self._labels[0]))
        return self._stacked([run.read(given, unit, context) for run in self.runs])

    def infer(
        self, sentences: Texts, formulas: Formulas | None = None, context: str | None = None
    ) -> pd.DataFrame:
        """What each run's `infer` gives, with the column `run`."""
        given = Sentences.of(sentences, [context] if context else [])
        asked = formulas if formulas is None or isinstance(formulas, str) else list(formulas)
        tables = [run.infer(given, asked, context).assign(run=run.name) for run in self.runs]
        return pd.concat(tables, ignore_index=True)

    def caveats(self, words: pd.DataFrame) -> list[str]:
        """The runs that are left out, and how many sentences leave any run's language."""
        found = [f"{name} is left out: {reason}." for name, reason in self.left_out.items()]
        return found + self.runs[0].caveats(words)  # only a lone run can be unconverged

    def _stacked(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        pairs = zip(tables, self._labels, strict=True)
        return pd.concat([table.assign(**labels) for table, labels in pairs], ignore_index=True)
