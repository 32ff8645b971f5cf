"""What pandas does not check: that each row has a cell for each column, and on which line it is."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from simcomp.core.files.text import quoted, read_lines
from simcomp.errors import InputError

CELL_LINES = 100  # no cell runs over more lines
REMEDY = 'Put quotes around the cell, and double those within it: """Stop"" he said".'


class StrayQuoteError(InputError):
    """A quotation mark that encloses no cell."""


def rejoin(cells: list[str], separator: str) -> list[str]:
    """Undo the splitting of unquoted atoms: `f(a` and `b)` are one cell."""
    joined: list[str] = []
    depth = 0
    for cell in cells:
        joined.append(joined.pop() + separator + cell if depth else cell)
        depth = max(0, depth + cell.count("(") - cell.count(")"))
    return joined if depth == 0 else cells


def doubled(line: str, separator: str) -> str:
    """With `""` for a quotation mark in a cell, where R's write.table puts a backslash first."""
    return line.replace('\\"', '""') if separator in "\t " else line


def rows(path: Path, sep: str, after: int, width: int, quoting: int) -> Iterator[tuple[int, str]]:
    """The number and text of each row after that line. Refuses one without `width` cells."""
    end = " ++" if sep == " " else f" *[{sep}]"
    cell = f'(?: *"(?:[^"]++|"")*+"{end}|(?! *")[^{sep}]*+{end})'  # in quotes, or plain
    fits, closed = re.compile(f'(?! |""){cell}{{{width}}}'), re.compile(f"{cell}*+")
    dialect: dict[str, Any] = {"delimiter": sep, "quoting": quoting, "skipinitialspace": True}
    lines = islice(enumerate(read_lines(path), 1), after, None)
    for number, line in lines:
        if line.strip(sep + " \t\xa0") in ("", "```"):  # blank, or the end of pasted Markdown
            continue
        quotes = '"' in line and quoting != csv.QUOTE_NONE
        countable = not quotes and sep != " "  # then counting separators is enough, and quicker
        if line.count(sep) == width - 1 if countable else fits.fullmatch(line + sep):
            yield number, line
            continue
        where, parts = f"{path}, line {number}", [line]
        while quotes and not closed.fullmatch(line + sep):
            if closed.fullmatch(doubled(line, sep) + sep):
                line = doubled(line, sep)
            elif len(parts) < CELL_LINES:
                parts.append(next(lines, (0, ""))[1])
                line = "\n".join(parts)
            else:
                raise StrayQuoteError(f"{where}: a quotation mark is not closed. {REMEDY}")
        if len(parts) > 1 and all(part.count(sep) >= width - 1 for part in parts if part.strip()):
            kind = StrayQuoteError if width > 1 else InputError  # one column could be either
            raise kind(f"{where}: a quotation mark joins {len(parts)} rows. {REMEDY}")
        cells = next(csv.reader([line.strip(" ")], **dialect))
        if any(cells) and len(cells) != width and len(cells := rejoin(cells, sep)) != width:
            raise InputError(
                f"{where}: {len(cells)} cells for {width} columns. Give each column a cell (NA for "
                f"a missing number), and put quotes around a cell that contains {sep!r}."
            )
        if any(cells):
            yield number, sep.join(cells if quoting == csv.QUOTE_NONE else map(quoted, cells))
