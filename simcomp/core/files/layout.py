"""Finding the separator, the header and the rows of a table in a text."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

SEPARATORS = ("\t", ";", ",", "|", " ")
HEADER_WITHIN = 50  # rows
HEADER_CHARACTERS = 1_000_000

Row = tuple[int, list[str]]  # line number, cells


class Layout(NamedTuple):
    separator: str
    quoted: bool
    line: int
    header: list[str]


def rows(text: str, separator: str, quoted: bool = True) -> Iterator[Row]:
    """The rows that are not blank."""
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    start = 1
    for cells in reader:
        if any(map(str.strip, cells)):
            yield start, cells
        start = reader.line_num + 1


def rejoin(cells: list[str], separator: str) -> list[str]:
    """Undo the splitting of unquoted atoms: `f(a` and `b)` are one cell."""
    joined: list[str] = []
    depth = 0
    for cell in cells:
        if depth > 0:
            joined[-1] += separator + cell
        else:
            joined.append(cell)
        depth = max(0, depth + cell.count("(") - cell.count(")"))
    return joined if depth == 0 else cells


def has_bare_quotes(text: str, separator: str) -> bool:
    """Corpora in TSV use quotation marks as words, and never close a cell with them."""
    if separator != "\t":
        return False
    opened = re.findall(r'(?:^|\t)("[^\t\n]*)', text, flags=re.MULTILINE) if '"' in text else []
    return any(not re.fullmatch(r'"(?:[^"]|"")*"\s*', cell) for cell in opened)


def find_layout(text: str, is_header: Callable[[list[str], list[str]], bool]) -> Layout | None:
    """The first row that `is_header(row, next row)` accepts, under any separator.

    Where several separators fit, the one that gives most columns wins.
    """
    found, start = [], text[:HEADER_CHARACTERS]
    for separator in SEPARATORS:
        quoted = not has_bare_quotes(text, separator)
        try:
            top = list(islice(rows(start, separator, quoted), HEADER_WITHIN))
        except csv.Error:
            continue
        for (line, cells), (_, below) in zip(top, [*top[1:], (0, [])], strict=False):
            header = [cell.strip() for cell in rejoin(cells, separator)]
            if is_header(header, below):
                found.append(Layout(separator, quoted, line, header))
                break
    # Titles are full of spaces, so the space is the last resort.
    return min(found, key=lambda it: (it.separator == " ", -len(it.header), it.line), default=None)
