"""Logged tables of words, from wherever they are kept, and which of them can be pooled."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from simcomp.errors import InputError
from simcomp.runs.config import read_config, scientific
from simcomp.runs.folder import find_folders, trouble
from simcomp.runs.names import CONFIG, SUMMARY
from simcomp.runs.summary import read_summary
from simcomp.runs.tracking import SCHEME, download

MODELS = ["grammar", "lm"]  # the facts in a summary that name a model other than a run
MAX_LISTED = 20  # runs in a message, which should fit a screen


@dataclass
class Record:
    """A logged table of words, and what is known about it.

    Attributes:
        name: Its path, without what the paths of all that were found with it have in common.
        place: A command's folder, or a table.
        summary: The folder's summary.json. Empty for a table that no command wrote.
        settings: What a run's results depend on, but for the seed; or the other model that read.
        left_out: Why it cannot be used. Empty if it can.
    """

    name: str
    place: Path
    summary: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    left_out: str = ""


def find_records(sources: Sequence[str | Path], scratch: Path | None = None) -> list[Record]:
    """A record for each run in `sources`, each of which is a run or a folder of runs.

    With a `scratch` folder to download into, a source may also be a W&B address or a table.
    """
    places: list[Path] = []
    for source in map(str, sources):
        root = Path(source).expanduser().resolve()
        if scratch and source.startswith(SCHEME):
            root = Path(tempfile.mkdtemp(dir=scratch))
            download(source, root)
        found = [root] if scratch and root.is_file() else find_folders(root)
        if not found:
            raise InputError(f"{source}: no runs there. Check the path.")
        places += [place for place in found if place not in places]
    return list(map(_record, short_names(places), places))


def short_names(places: Sequence[PurePath]) -> list[str]:
    """Each path from the deepest folder that holds them all. On two drives there is none."""
    for folder in places[0].parents if places else []:
        if all(folder in place.parents for place in places):
            return [place.relative_to(folder).as_posix() for place in places]
    return [place.as_posix() for place in places]


def usable(records: list[Record]) -> list[Record]:
    """The records to pool. The others get their reason. A lone run is kept even if unconverged."""
    finished = [record for record in records if not record.left_out]
    for fact in ("command", "unit"):
        known = [record for record in finished if fact in record.summary]
        refuse_mix(fact, {record.summary[fact]: record.name for record in known})
    if len(records) > 1:
        _mark_unconverged_and_repeated(finished)
    kept = [record for record in records if not record.left_out]
    if not kept:
        listed = "".join(f"\n  {record.name}: {record.left_out}" for record in records[:MAX_LISTED])
        raise InputError(f"No run can be used. Resume them, or train for longer:{listed}")
    return kept


def refuse_mix(fact: str, examples: dict[Any, str]) -> None:
    """Refuse runs that differ in a `fact`. `examples` has a run's name for each of its values."""
    if len(examples) > 1:
        listed = " and ".join(f"{value or 'unknown'} ({name})" for value, name in examples.items())
        raise InputError(f"The runs differ in {fact}: {listed}. Pool one kind at a time.")


def _mark_unconverged_and_repeated(records: list[Record]) -> None:
    first: dict[str, str] = {}
    for record in records:
        seed = record.summary.get("seed")
        if record.summary.get("converged") is False:
            record.left_out = "did not converge"
        elif record.settings and seed is not None:
            original = first.setdefault(repr((seed, sorted(record.settings.items()))), record.name)
            if original != record.name:
                record.left_out = f"same settings and seed as {original}"


def _record(name: str, place: Path) -> Record:
    if place.is_dir():
        if reason := trouble(place):
            return Record(name, place, left_out=reason)
        folder, summary = place, read_summary(place)
    else:
        folder, summary = place.parent, _summary_beside(place)
    if summary and (folder / CONFIG).exists():
        return Record(name, place, summary, scientific(read_config(folder)))
    return Record(name, place, summary, {key: summary[key] for key in MODELS if key in summary})


def _summary_beside(table: Path) -> dict[str, Any]:
    """The summary of the command that wrote this table of words, if one did."""
    if table.name in ("words.csv", "items.csv") and table.with_name(SUMMARY).exists():
        with suppress(InputError):  # another program's
            return read_summary(table.parent)
    return {}
