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
    """A row of column names, the line on which it ends, and the first rows below it."""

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
        """The number of cells in a row. R's write.table gives row names no place in the header."""
        first = self.below[0] if self.below else [""]
        numbers = self.spaced and all(map(NUMBER.fullmatch, first[1:]))
        like_r = self.quoted or self.separator == "\t" or numbers
        named = len(self.names) > 1 or first[0].isdigit()  # unlike a two-word sentence
        has_row_names = like_r and named and len(first) == len(self.names) + 1 and first[-1] != ""
        return len(self.names) + 1 if has_row_names else len(self.names)


def find_header(path: str | Path, fits: Callable[[list[str], list[str]], bool]) -> Header | None:
    """The first row that `fits(row, next row)`, under the separator that gives most columns."""
    top, found = [line.strip(" ") + "\n" for line in islice(read_lines(path), TOP)], []
    for separator in "\t;,| ":
        lines = (doubled(line, separator) for line in top)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        filled = {}
        with suppress(csv.Error):  # under a wrong separator, a cell can be too long for csv
            for cells in filter(lambda cells: "".join(cells).strip(), reader):
                filled[reader.line_num] = [cell.strip() for cell in cells]
        for row, (line, cells) in enumerate(filled.items(), 1):
            quoted, below = top[line - 1].startswith('"'), list(filled.values())[row:]
            if fits(names := rejoin(cells, separator), below[0] if below else []):
                found.append(Header(separator, line, names, quoted, below))
                break
    return min(found, key=lambda it: (it.spaced, -it.width, it.line), default=None)
