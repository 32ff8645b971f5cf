"""The one reader and the one writer for tables."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from simcomp.arrays import Floats
from simcomp.errors import InputError
from simcomp.files.layout import Layout, find_layout, rejoin, rows
from simcomp.files.text import read_text, replacing

if TYPE_CHECKING:
    import pandas as pd

MISSING = {"", "na", "n/a", "nan", "#n/a", "null"}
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
        cells = [cell.casefold().replace("−", "-") for cell in self.text(name)]
        cells = [{"true": "1", "false": "0"}.get(cell, cell) for cell in cells]
        commas = [row for row, cell in enumerate(cells) if "," in cell]
        for row, cell in enumerate(cells):
            if cell not in MISSING and not NUMBER.fullmatch(cell):
                raise InputError(
                    f"{self.where(row)}: '{self.text(name)[row]}' in column '{name}' is not "
                    "a plain number. Write it like 1234.5."
                )
        undecided = self.separator != ";" and all(THOUSANDS.fullmatch(cells[r]) for r in commas)
        if commas and (undecided or any("." in cell for cell in cells)):
            raise InputError(
                f"{self.where(commas[0])}: the comma in '{cells[commas[0]]}' could mark decimals "
                "or thousands. Write the column like 1234.5."
            )
        return np.array(["nan" if c in MISSING else c.replace(",", ".") for c in cells], float)

    def frame(self, numeric: Sequence[str] = ()) -> "pd.DataFrame":
        """Every column as text, but for those named."""
        import pandas as pd  # late, so that a run claims its folder at once

        return pd.DataFrame(
            {name: (self.numbers if name in numeric else self.text)(name) for name in self.columns}
        )


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _has_row_names(body: list[list[str]], width: int, separator: str) -> bool:
    """R gives them no place in the header. They are distinct, and look like 7 or V7."""
    return all(
        len(cells) > width
        and len(rejoin(cells, separator)) == width + 1
        and cells[-1].strip()
        and re.fullmatch(r"[A-Z]?\d+", cells[0].strip())
        for cells in body
    ) and len({cells[0] for cells in body}) == len(body)


def _read_rows(path: Path, text: str, layout: Layout, names: list[str]) -> Table:
    """Row names, as R or pandas write them, and empty columns at the edges are dropped."""
    if repeated := [name for name, n in Counter(names).items() if name and n > 1]:
        raise InputError(f"{path}, line {layout.line}: two columns are '{repeated[0]}'. Keep one.")
    try:
        body = [row for row in rows(text, layout.separator, layout.quoted) if row[0] > layout.line]
    except csv.Error as error:
        raise InputError(f"{path}: {error}. Look for an unclosed quotation mark.") from None
    if not body:
        raise InputError(f"{path}: no rows below the header on line {layout.line}.")
    if _has_row_names([cells for _, cells in body], len(names), layout.separator):
        names = ["", *names]
    for line, cells in body:
        if len(cells) != len(names):
            fitted = rejoin(cells, layout.separator)
            if any(map(str.strip, fitted[len(names) :])):
                raise InputError(
                    f"{path}, line {line}: {len(fitted)} cells under a header of {len(names)}. "
                    f"Put quotes around a cell that contains {layout.separator!r}."
                )
            if "\n" in cells[-1]:
                raise InputError(f"{path}, line {line}: a quotation mark is not closed.")
            cells[:] = (fitted + [""] * len(names))[: len(names)]
    columns = zip(names, zip(*(cells for _, cells in body), strict=True), strict=True)
    named: dict[str, Sequence[str]] = {name: cells for name, cells in columns if name}
    return Table(path, named, [line for line, _ in body], layout.separator)


def read_table(path: str | Path, expected: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """A table whose header has the `expected` columns, in any letter case."""
    text = read_text(path)
    wanted = {_key(name) for name in expected}
    layout = find_layout(text, lambda cells, _: wanted <= set(map(_key, cells)))
    if layout is None:
        partial = find_layout(text, lambda cells, _: bool(wanted & set(map(_key, cells))))
        found = partial.header if partial else []
        missing = ", ".join(name for name in expected if _key(name) not in map(_key, found))
        has = f" The header has: {', '.join(found[:30])}." if found else ""
        raise InputError(f"{path}: needs a header with these columns: {missing}.{has}")
    spelling = {_key(name): name for name in [*optional, *expected] if name not in layout.header}
    names = [spelling.get(_key(name), name) for name in layout.header]
    return _read_rows(Path(path), text, layout, names)


def read_matrix(path: str | Path) -> Table:
    """A table of numbers under a header of any names."""

    def is_header(cells: list[str], below: list[str]) -> bool:
        names = [cell for cell in cells if cell]
        values = [cell.strip().casefold() for cell in below if cell.strip()]
        numeric = sum(bool(NUMBER.fullmatch(v)) or v in ("true", "false") for v in values)
        return (
            not any(NUMBER.fullmatch(name) for name in names)
            and len(values) - len(names) in (0, 1)
            and numeric > 0
            and numeric >= len(values) // 2
        )

    text = read_text(path)
    layout = find_layout(text, is_header)
    if layout is None:
        raise InputError(f"{path}: needs a header of names, then rows with one number per name.")
    return _read_rows(Path(path), text, layout, layout.header)


def read_sentences(
    path: str | Path, optional: Sequence[str] = (), column: str = "sentence"
) -> Table:
    """One sentence a line, or a .csv or .tsv table with that `column`."""
    if Path(path).suffix.casefold() in (".csv", ".tsv"):
        table = read_table(path, [column], optional)
        table.text(column, gaps=False)
        return table
    lines = {n: line for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()}
    if not lines:
        raise InputError(f"{path}: empty. Write one {column} on each line.")
    return Table(Path(path), {column: list(lines.values())}, list(lines))


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def write_table(frame: "pd.DataFrame", path: str | Path, separator: str = ",") -> None:
    """At full precision. Text that a spreadsheet would run gets a leading apostrophe."""
    text = frame.select_dtypes(exclude=["number", "bool", "boolean"])
    safe = frame.assign(**{name: column.map(_inert) for name, column in text.items()})
    with replacing(path) as scratch:
        safe.rename(columns=_inert).to_csv(scratch, sep=separator, index=False, lineterminator="\n")
