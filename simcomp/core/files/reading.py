"""The one reader for tables: find the header, check the rows, and let pandas read the cells."""

import io
import re
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from simcomp.core.files.header import TOP, Header, find_header
from simcomp.core.files.rows import Rows, StrayQuoteError
from simcomp.core.files.table import NUMBER, Table, decimal_marks
from simcomp.core.files.text import is_workbook, read_lines
from simcomp.core.spelling import composed
from simcomp.errors import InputError

THREADS = 2  # that read batches; one more checks them, and could not keep up with three
TABULAR = (".csv", ".tsv", ".xlsx")  # always tables, in which a space parts no unquoted cells
NAME = re.compile(r"(?!(?:true|false)$)[^\W\d][^\t;|]*", re.IGNORECASE)
TOTAL = re.compile(r"\W*(grand )?(total[se]?|totaal|sum|summe|gesamt|ergebnis)\W*", re.IGNORECASE)


def read_table(
    path: str | Path,
    expected: Sequence[str],
    optional: Sequence[str] = (),
    *,
    numeric: Collection[str] = (),
    others: bool = True,
) -> Table:
    """A table whose header has the `expected` columns, and perhaps the `optional`, in any case.

    For a large table, name the columns to keep only as numbers (`numeric`), and leave the columns
    that were not asked for unread (`others=False`).
    """
    wanted = {_key(name) for name in expected}
    header = find_header(path, lambda names, _: wanted <= set(map(_key, names)))
    if header is None or (header.spaced and Path(path).suffix.casefold() in TABULAR):
        raise _missing_columns(path, expected)
    asked = [*optional, *expected]
    spelling = {_key(name): name for name in asked if name not in header.names}
    names = [name if name in asked else spelling.get(_key(name), name) for name in header.names]
    kept = [name if others or name in asked else "" for name in names]
    return _read(Path(path), header, kept, numeric)


def read_matrix(path: str | Path) -> Table:
    """A table of numbers under a header of any names."""

    def is_header(names: list[str], below: list[str]) -> bool:
        values = [cell.casefold() for cell in below if cell]
        numbers = sum(bool(NUMBER.fullmatch(v)) or v in ("true", "false") for v in values)
        fits = len(values) - len(list(filter(None, names))) in (0, 1) or len(below) == len(names)
        return fits and numbers >= max(1, len(values) // 2)

    header = find_header(path, is_header)
    if header is None or any(map(NUMBER.fullmatch, header.names)):
        raise InputError(f"{path}: needs a header of names, then rows with one number per name.")
    return _read(Path(path), header, header.names, numeric=())


def read_named_rows(path: str | Path) -> Table | None:
    """Rows of a name and numbers, under any header or none, as the columns "name", "1", "2", ….

    None if the file has no such rows.
    """

    def is_row(cells: list[str]) -> bool:
        numbers = [cell for cell in cells[1:] if NUMBER.fullmatch(cell)]
        counts = [[str(n + start) for n in range(len(numbers))] for start in (0, 1)]
        is_header = len(numbers) > 2 and numbers in counts  # such as word,1,2,3
        mostly_numbers = len(numbers) >= max(2, len(cells) / 2)  # unlike a title with a year
        return bool(NAME.fullmatch(cells[0])) and mostly_numbers and not is_header

    first = find_header(path, lambda cells, _: is_row(cells))
    if first is None or any(NUMBER.fullmatch(cells[0]) for cells in first.below):
        return None
    names = ["name", *map(str, range(1, len(first.names)))]
    if not any(cells[-1] for cells in [first.names, *first.below]):  # a separator ends each row
        names[-1] = ""
    above = first._replace(line=first.line - 1, below=[first.names, *first.below])
    return _read(Path(path), above, names, numeric=())


def read_sentences(
    path: str | Path, optional: Sequence[str] = (), column: str = "sentence"
) -> Table:
    """A table with that `column`, or a text file with one sentence on each line."""
    lines = {number: line for number, line in enumerate(read_lines(path), 1) if line.strip()}
    top = list(lines.values())[:TOP]
    headers = top[:1] + [line for line in top if "\t" in line]  # prose can hold ", sentence,"
    names = {_key(name) for line in headers for name in re.split(r'[\t;,|"]', line)}
    if _key(column) in names or Path(path).suffix.casefold() in TABULAR:
        table = read_table(path, [column], optional)
        table.text(column, gaps=False)
        return table
    if not lines:
        raise InputError(f"{path}: empty. Write one {column} on each line.")
    return Table(Path(path), {column: list(lines.values())}, list(lines))


def _missing_columns(path: str | Path, expected: Sequence[str]) -> InputError:
    """The refusal of a table that lacks columns. A row that has some of them is its header."""
    wanted = {_key(name) for name in expected}
    partial = find_header(path, lambda names, _: bool(wanted & set(map(_key, names))))
    found = partial.names if partial and not partial.spaced else []
    missing = ", ".join(name for name in expected if _key(name) not in map(_key, found))
    has = f" The header has: {', '.join(found[:30])}." if found else ""
    sheet = ", first sheet" if is_workbook(path) else ""
    return InputError(f"{path}{sheet}: needs a header with these columns: {missing}.{has}")


def _key(name: str) -> str:
    """What the spellings of a column's name share: `Sentence ID` is `sentence_id`."""
    return re.sub(r"[\s_-]+", "_", composed(name).strip().casefold())


def _read(path: Path, header: Header, names: list[str], numeric: Collection[str]) -> Table:
    """The columns that have one of the `names`; an empty name leaves its column out."""
    for name in filter(None, names):
        if names.count(name) > 1:
            raise InputError(f"{path}, line {header.line}: two columns are '{name}'. Keep one.")
    names = [""] * (header.width - len(names)) + names  # R's row names come first
    rows = Rows(path, header.separator, header.width, quotes=True)
    try:
        return _parse(rows, header, names, numeric)
    except StrayQuoteError:
        if header.separator != "\t" or header.quoted:
            raise
    # A corpus with tabs quotes no cells: its quotation marks belong to the words.
    return _parse(replace(rows, quotes=False), header, names, numeric)


def _parse(rows: Rows, header: Header, names: list[str], numeric: Collection[str]) -> Table:
    """The rows below the header, read a batch at a time and then joined.

    While pandas reads some batches in other threads, this one checks the next.
    """
    marks = decimal_marks(header.below, header.separator)

    def part_of(lines: Sequence[int], text: str) -> Table:
        part = Table(rows.path, _cells(text, rows, names, numeric, marks), lines, marks)
        numbers = {name: part.numbers(name) for name in part.columns if name in numeric}
        return replace(part, columns={**part.columns, **numbers})

    parts: list[Future[Table]] = []
    with ThreadPoolExecutor(THREADS) as threads:
        for lines, text in rows.batches(after=header.line):
            if len(parts) >= THREADS:
                parts[-THREADS].result()  # waits, so that batches do not pile up in memory
            parts.append(threads.submit(part_of, lines, text))
    if not parts:
        raise InputError(f"{rows.path}: no rows below the header on line {header.line}.")
    table = _joined([part.result() for part in parts])
    last_row = text.rstrip("\n").rpartition("\n")[2].split(rows.sep)
    if any(map(TOTAL.fullmatch, last_row)) and any(map(table.ends_in_sum, table.columns)):
        raise InputError(f"{table.where(-1)}: a row of totals, which is not data. Remove it.")
    return table


def _cells(
    text: str, rows: Rows, names: list[str], numeric: Collection[str], marks: str
) -> dict[str, Any]:
    """The named columns of some checked rows: text or, where pandas can, `numeric` numbers."""
    import pandas as pd  # late, so that a run claims its folder at once

    kept = {place: name for place, name in enumerate(names) if name}
    typed = [place for place, name in kept.items() if name in numeric and len(marks) == 1]
    cells = pd.read_csv(
        io.BytesIO(text.replace("\r", "\n").encode()),  # \r is a line break in a workbook's cell
        **rows.dialect,
        decimal=marks[0],
        header=None,
        usecols=list(kept),
        dtype=dict.fromkeys(kept.keys() - typed, object),
        na_values={place: ["", "NA"] for place in typed},
        keep_default_na=False,
        low_memory=False,
    )
    return {name: cells[place].to_numpy() for place, name in kept.items()}


def _joined(parts: list[Table]) -> Table:
    first, last = parts[0], parts[-1]
    columns = {n: np.concatenate([part.columns[n] for part in parts]) for n in first.columns}
    lines: Sequence[int] = range(first.lines[0], last.lines[-1] + 1)  # which takes no memory
    if len(lines) > sum(len(part.lines) for part in parts):  # some lines start no row
        lines = [line for part in parts for line in part.lines]
    return replace(first, columns=columns, lines=lines)
