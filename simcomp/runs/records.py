"""Logged tables of words, from wherever they are kept."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from simcomp.core.files import read_table
from simcomp.errors import InputError
from simcomp.runs.config import read_config, scientific
from simcomp.runs.folder import find_folders, trouble
from simcomp.runs.names import CONFIG
from simcomp.runs.summary import read_summary
from simcomp.runs.tracking import SCHEME, download


@dataclass
class Record:
    name: str
    place: Path  # a folder or a table
    summary: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    left_out: str = ""  # the reason

    def words(
        self, needed: Sequence[str], numeric: Sequence[str], text: Sequence[str]
    ) -> pd.DataFrame:
        """The `needed` columns as numbers, with those of `numeric` and `text` that exist."""
        path = self.place / "words.csv" if self.place.is_dir() else self.place
        table = read_table(path, needed, [*numeric, *text])
        numbers = {n: table.numbers(n) for n in [*needed, *numeric] if n in table.columns}
        return pd.DataFrame({n: table.text(n) for n in text if n in table.columns} | numbers)


def _record(place: Path, name: str) -> Record:
    if not place.is_dir():
        return Record(name, place)
    if reason := trouble(place):
        return Record(name, place, left_out=reason)
    settings = scientific(read_config(place)) if (place / CONFIG).exists() else {}
    return Record(name, place, read_summary(place), settings)


def find_records(sources: Sequence[str], scratch: Path | None = None) -> list[Record]:
    """Each source is a table, a run, a folder of runs or a W&B address (kept in `scratch`)."""
    places: list[Path] = []
    for source in sources:
        root = Path(source).expanduser().resolve()
        if source.startswith(SCHEME) and scratch:
            download(source, root := Path(tempfile.mkdtemp(dir=scratch)))
        if not (found := [root] if root.is_file() and scratch else find_folders(root)):
            raise InputError(f"{source}: no runs there. Check the path.")
        places += [place for place in found if place not in places]
    shared = os.path.commonpath([place.parent for place in places])
    return [_record(place, place.relative_to(shared).as_posix()) for place in places]


def usable(records: list[Record]) -> list[Record]:
    """The runs to pool. The others get their reason. A lone run is kept even if unconverged."""
    finished = [record for record in records if not record.left_out]
    for fact in ("command", "unit"):
        kinds = {record.summary.get(fact): record.name for record in finished}
        if len(kinds) > 1:
            examples = " and ".join(f"{kind or 'unknown'} ({name})" for kind, name in kinds.items())
            raise InputError(f"The runs differ in {fact}: {examples}. Pool one kind at a time.")
    seen: dict[str, str] = {}
    for record in finished if len(records) > 1 else []:
        identity = repr((record.summary.get("seed"), sorted(record.settings.items())))
        if record.summary.get("converged") is False:
            record.left_out = "did not converge"
        elif record.settings and seen.setdefault(identity, record.name) != record.name:
            record.left_out = f"same settings and seed as {seen[identity]}"
    if not (kept := [record for record in records if not record.left_out]):
        listed = "".join(f"\n  {record.name}: {record.left_out}" for record in records[:20])
        raise InputError(f"No run can be used. Resume them, or train for longer:{listed}")
    return kept
