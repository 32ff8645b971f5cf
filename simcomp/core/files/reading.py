"""The one reader for tables."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from simcomp.core.files.layout import Layout, find_layout, rejoin, rows
from simcomp.core.files.table import NUMBER, Table
from simcomp.core.files.text import read_text
from simcomp.errors import InputError

TABULAR = (".csv", ".tsv")  # in these a space never separates unquoted cells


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
    if "\n" in body[-1][1][-1] and text.count('"') % 2:
        raise InputError(f"{path}, line {body[-1][0]}: a quotation mark is not closed. Close it.")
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
            cells[:] = (fitted + [""] * len(names))[: len(names)]
    columns = zip(names, zip(*(cells for _, cells in body), strict=True), strict=True)
    named: dict[str, Sequence[str]] = {name: cells for name, cells in columns if name}
    return Table(path, named, [line for line, _ in body], layout.separator)


def read_table(path: str | Path, expected: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """A table whose header has the `expected` columns, in any letter case."""
    text = read_text(path)
    wanted = {_key(name) for name in expected}
    layout = find_layout(text, lambda cells, _: wanted <= set(map(_key, cells)))
    spaced = layout and layout.separator == " " and '"' not in text
    if layout is None or (spaced and Path(path).suffix.casefold() in TABULAR):
        partial = find_layout(text, lambda cells, _: bool(wanted & set(map(_key, cells))))
        found = partial.header if partial and partial.separator != " " else []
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
            and (len(values) - len(names) in (0, 1) or len(below) == len(cells))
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
    if Path(path).suffix.casefold() in TABULAR:
        table = read_table(path, [column], optional)
        table.text(column, gaps=False)
        return table
    lines = {n: line for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()}
    if not lines:
        raise InputError(f"{path}: empty. Write one {column} on each line.")
    return Table(Path(path), {column: list(lines.values())}, list(lines))
