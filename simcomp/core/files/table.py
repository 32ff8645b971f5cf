"""A table's cells, as text and as numbers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

GAPS = ("", "na", "n/a", "nan", "#n/a", "null")  # in a column of numbers, in any letter case
NAMED = dict.fromkeys(GAPS, "nan") | {"true": "1", "false": "0", "inf": "inf", "-inf": "-inf"}
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # its mark may be either kind
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(rf"(?!(?:{NUMBER.pattern}|[-+]+)$)'*[-+=@].")


def decimal_marks(rows: list[list[str]], separator: str) -> str:
    """The marks that surely stand for decimals in these rows; if none does, the usual one."""
    cells = {cell for row in rows for cell in row}
    sure = "".join(c for c in cells if NUMBER.fullmatch(c) and not THOUSANDS.fullmatch(c))
    return "".join(mark for mark in ".," if mark in sure) or ("," if separator == ";" else ".")


@dataclass(frozen=True)
class Table:
    """Cells by column, and each row's line. Nothing becomes a number or a gap unless asked for."""

    path: Path
    columns: Mapping[str, Any]  # each a list or array of text, or of numbers if read as `numeric`
    lines: Sequence[int]
    marks: str = "."  # of decimals, in the table as a whole

    def where(self, row: int) -> str:
        """The file and line of a row, for a message."""
        return f"{self.path}, line {self.lines[row]}"

    def text(self, name: str, *, gaps: bool = True) -> list[str]:
        """A column as text, without surrounding spaces. `gaps=False` refuses an empty cell."""
        cells = list(map(str.strip, map(str, self.columns[name])))
        if not gaps and "" in cells:
            raise InputError(f"{self.where(cells.index(''))}: '{name}' is empty. Fill it in.")
        return [c[1:] if c[:1] == "'" and FORMULA.match(c) else c for c in cells]

    def numbers(self, name: str, *, gaps: bool = True) -> Floats:
        """A column as numbers, with NaN for a gap. `gaps=False` refuses all that are not finite."""
        cells = self.columns[name]
        typed = isinstance(cells, np.ndarray) and cells.dtype != object
        values = np.asarray(cells, float) if typed else self._parsed(name, list(map(str, cells)))
        if not gaps and not np.isfinite(values).all():
            row = int(np.argmin(np.isfinite(values)))
            raise InputError(f"{self.where(row)}: '{name}' needs a number. Fill it in.")
        return values

    def ends_in_sum(self, name: str) -> bool:
        """Whether a column's last number stands out, and is the sum of the others as rounded."""
        with suppress(InputError):
            values = self.numbers(name)
            above, last = values[:-1][np.isfinite(values[:-1])], values[-1]
            # It takes three numbers, since positions 1 and 2 add up to position 3.
            if len(above) > 2 and not above.min() <= last <= above.max():
                return bool(np.isclose(last, above.sum(), rtol=0.01))
        return False

    def _parsed(self, name: str, cells: list[str]) -> Floats:
        """Cells of text as numbers. Python reads most; the rest are checked one by one."""
        if self.marks == "." and "_" not in "".join(cells):  # to Python, 1_2 is 12
            with suppress(ValueError):
                return np.array([cell or "nan" for cell in cells], float)
        plain = {cell: cell.strip().casefold().replace("−", "-") for cell in dict.fromkeys(cells)}
        for cell, text in plain.items():
            if text not in NAMED and not NUMBER.fullmatch(text):
                raise InputError(
                    f"{self.where(cells.index(cell))}: '{cell.strip()}' in column '{name}' is not "
                    "a plain number. Write it like 1234.5."
                )
        for mark, other in (",.", ".,"):
            marked = [cell for cell in plain if mark in cell]
            grouped = self.marks != mark and all(THOUSANDS.fullmatch(plain[c]) for c in marked)
            if marked and (grouped or any(other in cell for cell in plain)):
                raise InputError(
                    f"{self.where(cells.index(marked[0]))}: the '{mark}' in '{plain[marked[0]]}' "
                    "could mark decimals or thousands. Write all numbers like 1234.5."
                )
        values = {c: float(NAMED.get(text, text.replace(",", "."))) for c, text in plain.items()}
        return np.array([values[cell] for cell in cells])

    def frame(self, numeric: Sequence[str] = (), names: Sequence[str] = ()) -> "pd.DataFrame":
        """The columns in `names`, or else all: the `numeric` as numbers, the others as text."""
        import pandas as pd  # late, so that a run claims its folder at once

        names = names or list(self.columns)
        columns = {n: self.numbers(n) if n in numeric else self.text(n) for n in names}
        return pd.DataFrame(columns, copy=False)
