"""Finding a table's header, and with it the separator."""

import csv
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from simcomp.core.files.rows import doubled, rejoin
from simcomp.core.files.table import NUMBER
from simcomp.core.files.text import read_lines

TOP = 200  # lines in which the header and the decimal mark are looked for


class Header(NamedTuple):
    """A row of column names.

    Attributes:
        separator: What stands between its cells.
        line: The line on which it ends, counted from 1.
        names: Its cells.
        quoted: Whether that line starts with a quotation mark.
        below: The cells of the first rows below it.
    """

    separator: str
    line: int
    names: list[str]
    quoted: bool
    below: list[list[str]]

    @property
    def spaced(self) -> bool:
        """Whether only spaces part the names, as they do the words of a title."""
        return self.separator == " " and not self.quoted

    @property
    def width(self) -> int:
        """The number of cells in a row."""
        return len(self.names) + 1 if self._has_row_names() else len(self.names)

    def _has_row_names(self) -> bool:
        """Whether rows start with a name that has no place in the header, as R's write.table's."""
        first = self.below[0] if self.below else []
        if len(first) != len(self.names) + 1 or first[-1] == "":
            return False
        if len(self.names) == 1 and not first[0].isdigit():  # it may be a sentence of two words
            return False
        if self.spaced:
            return all(map(NUMBER.fullmatch, first[1:]))
        return self.quoted or self.separator == "\t"


def find_header(path: str | Path, fits: Callable[[list[str], list[str]], bool]) -> Header | None:
    """The first row that `fits(row, next row)`, under the separator that gives most columns."""
    top = [line.strip(" ") + "\n" for line in islice(read_lines(path), TOP)]
    found = []
    for separator in "\t;,| ":
        rows = _filled_rows(top, separator)
        for count, (line, cells) in enumerate(rows.items(), 1):
            names, below = rejoin(cells, separator), list(rows.values())[count:]
            if fits(names, below[0] if below else []):
                found.append(Header(separator, line, names, top[line - 1].startswith('"'), below))
                break
    return min(found, key=lambda header: (header.spaced, -header.width, header.line), default=None)


def _filled_rows(lines: list[str], separator: str) -> dict[int, list[str]]:
    """The cells of each row that is not blank, by the line on which it ends."""
    tidy = (doubled(line, separator) for line in lines)
    reader, rows = csv.reader(tidy, delimiter=separator, skipinitialspace=True), {}
    with suppress(csv.Error):  # under a wrong separator, a cell can be too long for csv
        for cells in reader:
            if "".join(cells).strip():
                rows[reader.line_num] = [cell.strip() for cell in cells]
    return rows
