"""What pandas does not check: that each row has a cell for each column, and on which line it is."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcomp.core.files.plain import count_plain_rows
from simcomp.core.files.text import quoted, read_blocks
from simcomp.errors import InputError

CELL_LINES = 100  # no cell runs over more lines
REMEDY = 'Put quotes around the cell, and double those within it: """Stop"" he said".'

Lines = deque[tuple[int, str]]  # with their numbers
Blocks = Iterator[tuple[int, str]]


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


@dataclass(frozen=True)
class Rows:
    """The rows of a file that should have `width` cells. Without `quotes`, `"` is a letter."""

    path: Path
    sep: str
    width: int
    quotes: bool

    @property
    def dialect(self) -> dict[str, Any]:
        """The arguments by which both csv and pandas split a row."""
        quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return {"delimiter": self.sep, "quoting": quoting, "skipinitialspace": True}

    def batches(self, after: int) -> Iterator[tuple[Sequence[int], str]]:
        """The rows after that line, some thousands at a time: their lines, and their text."""
        blocks = read_blocks(self.path)
        for first, text in blocks:
            if first <= after:
                first, text = after + 1, _without_lines(text, after + 1 - first)
            if count := count_plain_rows(text, self.sep, self.width, self.quotes):
                yield range(first, first + count), text
            elif tidy := dict(self._tidied(deque(_numbered(first, text)), blocks)):
                yield list(tidy), "\n".join(tidy.values())

    def _tidied(self, lines: Lines, later: Blocks) -> Iterator[tuple[int, str]]:
        """Each row that is not blank, written plainly. The last may run on into a `later` block."""
        while lines:
            number, line = lines.popleft()
            if line.strip(self.sep + " \t\xa0") in ("", "```"):  # or the end of pasted Markdown
                continue
            where = f"{self.path}, line {number}"
            if self.quotes and '"' in line:
                line = self._closed(line, lines, later, where)
            cells = next(csv.reader([line.strip(" ")], **self.dialect))
            if not any(cells):
                continue
            if len(cells) != self.width:
                cells = rejoin(cells, self.sep)
            if len(cells) != self.width:
                raise InputError(
                    f"{where}: {len(cells)} cells for {self.width} columns. Give each column a "
                    f"cell (NA for a missing number), and put quotes around a cell that contains "
                    f"{self.sep!r}."
                )
            yield number, self.sep.join(map(quoted, cells) if self.quotes else cells)

    def _closed(self, line: str, lines: Lines, later: Blocks, where: str) -> str:
        """The row that starts with `line`, up to where all its quotes are closed."""
        sep, parts = self.sep, [line]
        end = " ++" if sep == " " else f" *[{sep}]"
        in_quotes, bare = ' *"(?:[^"]++|"")*+"', f'(?! *")[^{sep}]*+'
        cells = re.compile(f"(?:{in_quotes}{end}|{bare}{end})*+")
        while not cells.fullmatch(line + sep):
            if cells.fullmatch(doubled(line, sep) + sep):
                line = doubled(line, sep)
            elif len(parts) < CELL_LINES:
                if not lines:
                    lines.extend(_numbered(*next(later, (0, ""))))
                parts.append(lines.popleft()[1])
                line = "\n".join(parts)
            else:
                raise StrayQuoteError(f"{where}: a quotation mark is not closed. {REMEDY}")
        if len(parts) > 1 and all(p.count(sep) >= self.width - 1 for p in parts if p.strip()):
            kind = StrayQuoteError if self.width > 1 else InputError  # one column could be either
            raise kind(f"{where}: a quotation mark joins {len(parts)} rows. {REMEDY}")
        return line


def _without_lines(text: str, count: int) -> str:
    """What follows the first `count` lines."""
    parts = text.split("\n", count)
    return parts[count] if len(parts) > count else ""


def _numbered(first: int, text: str) -> Iterator[tuple[int, str]]:
    return enumerate(text.removesuffix("\n").split("\n"), first)
