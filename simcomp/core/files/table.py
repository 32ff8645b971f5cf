"""A table's cells as text and as numbers, and the one writer for tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.core.files.text import replacing
from simcomp.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

NAMED = dict.fromkeys(["", "na", "n/a", "nan", "#n/a", "null"], "nan") | {"true": "1", "false": "0"}
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(rf"(?!(?:{NUMBER.pattern}|[-+]+)$)'*[-+=@].")


@dataclass(frozen=True)
class Table:
    """Cells as text, by column. Nothing becomes a number or a gap until it is asked for."""

    path: Path
    columns: dict[str, Sequence[str]]
    lines: list[int]
    separator: str = ","

    def where(self, row: int) -> str:
        return f"{self.path}, line {self.lines[row]}"

    def text(self, name: str, *, gaps: bool = True) -> list[str]:
        cells = [cell.strip() for cell in self.columns[name]]
        if not gaps and "" in cells:
            raise InputError(f"{self.where(cells.index(''))}: '{name}' is empty. Fill it in.")
        return [c[1:] if c.startswith("'") and FORMULA.match(c) else c for c in cells]

    def numbers(self, name: str, *, gaps: bool = True) -> Floats:
        try:
            values = np.array([cell or "nan" for cell in self.columns[name]], dtype=float)
        except ValueError:
            values = self._typed_numbers(name)
        if not gaps and not np.isfinite(values).all():
            row = int(np.argmin(np.isfinite(values)))
            raise InputError(f"{self.where(row)}: '{name}' needs a number. Fill it in.")
        return values

    def _typed_numbers(self, name: str) -> Floats:
        """Numbers with decimal commas, gaps by name, or truth values."""
        column = self.columns[name]
        plain = {cell: cell.strip().casefold().replace("−", "-") for cell in dict.fromkeys(column)}
        for cell, text in plain.items():
            if text not in NAMED and not NUMBER.fullmatch(text):
                raise InputError(
                    f"{self.where(column.index(cell))}: '{cell.strip()}' in column '{name}' is not "
                    "a plain number. Write it like 1234.5."
                )
        commas = [cell for cell in plain if "," in cell]
        undecided = self.separator != ";" and all(THOUSANDS.fullmatch(plain[c]) for c in commas)
        if commas and (undecided or any("." in cell for cell in plain)):
            raise InputError(
                f"{self.where(column.index(commas[0]))}: the comma in '{plain[commas[0]]}' could "
                "mark decimals or thousands. Write the column like 1234.5."
            )
        values = {c: float(NAMED.get(text, text.replace(",", "."))) for c, text in plain.items()}
        return np.array([values[cell] for cell in column])

    def frame(self, numeric: Sequence[str] = ()) -> "pd.DataFrame":
        """Every column as text, but for those named."""
        import pandas as pd  # late, so that a run claims its folder at once

        return pd.DataFrame(
            {name: (self.numbers if name in numeric else self.text)(name) for name in self.columns}
        )


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def write_table(frame: "pd.DataFrame", path: str | Path, separator: str = ",") -> None:
    """At full precision. Text that a spreadsheet would run gets a leading apostrophe."""
    text = frame.select_dtypes(exclude=["number", "bool", "boolean"])
    safe = frame.assign(**{name: column.map(_inert) for name, column in text.items()})
    with replacing(path) as scratch:
        safe.rename(columns=_inert).to_csv(scratch, sep=separator, index=False, lineterminator="\n")
