"""The figures and tables of a page, each of which is also written to files of its own."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

import pandas as pd

from simcomp.core.files import replacing, write_table, write_text
from simcomp.core.measure import Measure
from simcomp.report.display import as_text
from simcomp.report.latex import latex_table

MAX_ROWS = 3_000  # of a table on a page; a browser is slow to lay out and sort more
PARAGRAPH = 50  # letters; a longer cell does not stay on one line
PIXELS = 108  # for an inch of figure, at which its 9-point text is as large as a table's
NAMING = ("outcome", "predictor", "other", "of", "with")  # columns whose cells are names of columns
_PARTS = re.compile(r"[\W_]+")
_WITH_RANGE = re.compile(r"([-+\d.,]+) (\[[-+\d.,]+, [-+\d.,]+\])")


@dataclass
class FigureBlock:
    """A figure on a page. Its files are figures/NAME.svg and so on.

    Attributes:
        inches: Its width and height.
        files: The contents of each file, by its suffix.
    """

    kind: ClassVar = "figure"
    name: str
    caption: str
    inches: tuple[float, float]
    files: dict[str, bytes]

    @property
    def pixels(self) -> list[int]:
        """Its width and height on a wide screen."""
        return [round(PIXELS * side) for side in self.inches]

    @property
    def source(self) -> str:
        """The SVG as an address that holds it, so that the page needs no other file."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.files["svg"]).decode()

    def write(self, folder: Path, suffix: str, prefix: str = "") -> None:
        """Write the file with this `suffix` to `folder`."""
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / f"{prefix}{self.name}.{suffix}") as scratch:
            scratch.write_bytes(self.files[suffix])


class Cell(NamedTuple):
    """What a cell shows: its `text`, the `column` of the measure that it names, and a `link`."""

    text: str
    column: str = ""
    link: str = ""

    @property
    def letters(self) -> int:
        """The width of its longest word."""
        return max(map(len, [self.column, *(self.with_range or self.text.split())]))

    @property
    def with_range(self) -> tuple[str, str] | None:
        """The two parts of a text such as "0.3 [0.2, 0.4]", between which a line may break."""
        found = _WITH_RANGE.fullmatch(self.text)
        return (found[1], found[2]) if found else None


@dataclass
class TableBlock:
    """A table on a page. Its files are tables/NAME.csv and tables/NAME.tex.

    Attributes:
        frame: What is shown.
        data: What the CSV file holds.
        links: For each row, where its first cell leads.
        measures: Those of the page, by column. Where the table names one, it shows its label.
    """

    kind: ClassVar = "table"
    name: str
    title: str
    note: str
    frame: pd.DataFrame
    data: pd.DataFrame
    links: list[str]
    measures: Mapping[str, Measure]

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        is_number, is_truth = pd.api.types.is_numeric_dtype, pd.api.types.is_bool_dtype
        return [is_number(kind) and not is_truth(kind) for kind in self.frame.dtypes]

    @cached_property
    def prose(self) -> list[bool]:
        """For each column, whether it has cells too long for one line. These may break anywhere."""
        columns = zip(self.header, *self.rows, strict=True)
        return [any(len(cell.text) > PARAGRAPH for cell in column) for column in columns]

    @property
    def header(self) -> list[Cell]:
        """The names of the columns."""
        return [self._named(str(name)) for name in self.frame.columns]

    @cached_property
    def rows(self) -> list[list[Cell]]:
        """The rows that the page has room for."""
        makers = [self._named if name in NAMING else Cell for name in self.frame.columns]
        texts = as_text(self.frame.head(MAX_ROWS))
        rows = [[make(text) for make, text in zip(makers, row, strict=True)] for row in texts]
        for row, link in zip(rows, self.links, strict=False):
            row[0] = row[0]._replace(link=link)
        return rows

    @property
    def cut(self) -> str:
        """Says so if rows are left out."""
        if len(self.frame) <= MAX_ROWS:
            return ""
        return f"These are the first {MAX_ROWS:,} of {len(self.frame):,} rows. The CSV has all."

    @cached_property
    def letters(self) -> int:
        """How many letters wide it is if lines break at every space, to fit it to paper."""
        columns = zip(self.header, *self.rows, strict=True)
        return sum(
            2 + (PARAGRAPH // 2 if prose else max(cell.letters for cell in column))
            for column, prose in zip(columns, self.prose, strict=True)
        )

    def write(self, folder: Path) -> None:
        """Write both files to `folder`."""
        folder.mkdir(parents=True, exist_ok=True)
        write_table(self.data, folder / f"{self.name}.csv")
        header, *rows = ([cell.text for cell in row] for row in [self.header, *self.rows])
        sentences = (part.rstrip(".") + "." for part in (self.title, self.cut, self.note) if part)
        caption = " ".join(sentences)
        write_text(latex_table(caption, header, rows, self.numeric), folder / f"{self.name}.tex")

    def _named(self, text: str) -> Cell:
        measure = self.measures.get(text)
        if measure is None:
            return Cell(text)
        is_plain = _PARTS.split(measure.label.lower()) == _PARTS.split(text.lower())
        return Cell(measure.label, "" if is_plain else text)
