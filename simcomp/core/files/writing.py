"""The one writer for tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from simcomp.core.files.table import FORMULA
from simcomp.core.files.text import replacing

if TYPE_CHECKING:
    import pandas as pd


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def write_table(frame: "pd.DataFrame", path: str | Path, separator: str = ",") -> None:
    """Write at full precision. Text that a spreadsheet would run gets a leading apostrophe."""
    text = frame.select_dtypes(exclude=["number", "bool", "boolean"])
    safe = frame.assign(**{name: column.map(_inert) for name, column in text.items()})
    with replacing(path) as scratch:
        safe.rename(columns=_inert).to_csv(scratch, sep=separator, index=False, lineterminator="\n")
