"""report.html: one page that needs no other file, and in which users' text stays text."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from simcomp.core.files import write_text
from simcomp.core.measure import Measure
from simcomp.report.blocks import FigureBlock, TableBlock
from simcomp.report.display import say, show

if TYPE_CHECKING:
    from jinja2 import Template
    from matplotlib.figure import Figure

LONGEST_NAME = 48  # letters of a file's name, since Windows limits a whole path to 260
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # names that Windows gives to no file


class Block(NamedTuple):
    """A heading, a paragraph or a widget: its `kind`, and its `text` or the widget's `data`."""

    kind: str
    text: str
    data: Any = None


class Page:
    """A report: its findings first, then the evidence, then what the measures mean.

    Add the evidence in reading order, and call `write`. Findings, warnings and whatever is added
    with `echo=True` are also what `echo` prints.

    Args:
        title: What was done, and to what.
        subtitle: A line under it, such as the settings.
    """

    def __init__(self, title: str, subtitle: str = "") -> None:
        self.title, self.subtitle = title, subtitle
        self.findings: list[str] = []
        self.blocks: list[Block | FigureBlock | TableBlock] = []
        self.measures: dict[str, Measure] = {}
        self.unit: str | None = None
        self._echoes: list[Callable[[], None]] = []

    def finding(self, text: str, *, echo: bool = True) -> None:
        """A result in words. It stands at the top of the page, whenever it is added."""
        self.findings.append(text)
        if echo:
            self._echoes.append(partial(say, text))

    def define(self, measures: Iterable[Measure], unit: str | None = None) -> None:
        """Name these measures in every table, and define them at the end of the page.

        `unit` is that of information.
        """
        self.measures.update({measure.name: measure for measure in measures})
        self.unit = unit or self.unit

    def heading(self, text: str) -> None:
        """Begin a section."""
        self.blocks.append(Block("heading", text))

    def text(self, text: str, *, echo: bool = False) -> None:
        """A paragraph."""
        self.blocks.append(Block("text", text))
        if echo:
            self._echoes.append(partial(say, text))

    def examples(self, text: str, examples: Sequence[str]) -> None:
        """A line and a short list under it, on the page and in the terminal."""
        self.blocks.append(Block("examples", text, list(examples)))
        self._echoes.append(partial(say, "\n  ".join([text, *examples])))

    def warning(self, text: str) -> None:
        """A paragraph that stands out, on the page and in the terminal."""
        self.blocks.append(Block("warning", text))
        self._echoes.append(partial(say, text, "bold yellow"))

    def table(
        self,
        frame: pd.DataFrame,
        title: str = "",
        *,
        echo: bool = False,
        name: str = "",
        note: str = "",
        data: pd.DataFrame | None = None,
        links: Sequence[str] = (),
    ) -> None:
        """A table that can be sorted, with links to it as CSV and LaTeX.

        Args:
            frame: Its columns and rows. The index is not shown.
            title: What stands above it.
            echo: Whether the terminal gets it too.
            name: That of its files, tables/NAME.csv and .tex. By default it comes from the title.
            note: What stands under it, such as what its columns mean.
            data: What the CSV holds, if `frame` has numbers that were made into text.
            links: For each row, the address that its first cell leads to, or "".
        """
        name = self._free_name(name or title or self._section or "table", TableBlock)
        data = frame if data is None else data
        self.blocks.append(
            TableBlock(name, title, note, frame.copy(), data.copy(), list(links), self.measures)
        )
        if echo:
            self.terminal(frame, title)

    def terminal(self, frame: pd.DataFrame, title: str = "") -> None:
        """A table for the terminal alone."""
        self._echoes.append(partial(show, frame, title))

    def figure(
        self, figure: "Figure", caption: str = "", name: str = "", *, png: bool = True
    ) -> None:
        """A figure, with links to it as SVG and PDF.

        Args:
            figure: Any of matplotlib's.
            caption: What stands under it.
            name: That of its files, figures/NAME.svg and .pdf. By default it is the caption.
            png: Whether a figure that has a `name` is kept as PNG too, which W&B logs.
        """
        from simcomp.report.drawing import draw  # a page without figures loads no matplotlib

        files = draw(figure, png=png and bool(name))
        inches = figure.get_figwidth(), figure.get_figheight()
        name = self._free_name(name or caption or self._section or "figure", FigureBlock)
        self.blocks.append(FigureBlock(name, caption, inches, files))

    def widget(self, template: str, data: dict[str, Any]) -> None:
        """An interactive part: templates/TEMPLATE.html, which gets `data` as `block.data`."""
        self.blocks.append(Block("widget", template, data))

    def echo(self) -> None:
        """Print the main parts. Call it after `write`, so that a closed pipe costs no report."""
        for echo in self._echoes:
            echo()

    def write(self, path: str | Path) -> None:
        """Write the page, and the files that it links to.

        Those of report.html go to figures/ and tables/ beside it. Those of any other NAME.html go
        under NAME_files/, so that several pages can share a folder.
        """
        path = Path(path)
        files = Path() if path.stem == "report" else Path(f"{path.stem}_files")
        blocks = [*self.blocks, *self._glossary()]
        path.parent.mkdir(parents=True, exist_ok=True)
        for block in blocks:
            if isinstance(block, TableBlock):
                block.write(path.parent / files / "tables")
            elif isinstance(block, FigureBlock):
                for suffix in block.files:
                    block.write(path.parent / files / "figures", suffix)
        write_text(_template().render(page=self, blocks=blocks, files=files), path)

    def write_figures(self, folder: Path, prefix: str = "") -> None:
        """Write a copy of each figure that has a PNG to `folder`, as PREFIXNAME.png."""
        for block in self.blocks:
            if isinstance(block, FigureBlock) and "png" in block.files:
                block.write(folder, "png", prefix)

    @property
    def _section(self) -> str:
        headings = [b.text for b in self.blocks if isinstance(b, Block) and b.kind == "heading"]
        return headings[-1] if headings else ""

    def _free_name(self, text: str, kind: type[FigureBlock | TableBlock]) -> str:
        """A file's name from the first sentence of `text`, which no other of its `kind` has."""
        words = re.findall(r"[a-z0-9_]+", text.lower().partition(". ")[0])
        name = stem = "-".join(words)[:LONGEST_NAME].rstrip("-") or kind.kind
        taken = {block.name for block in self.blocks if isinstance(block, kind)}
        number = 1
        while name in taken or _DEVICE.fullmatch(name):
            number += 1
            name = f"{stem}-{number}"
        return name

    def _glossary(self) -> list[Block | TableBlock]:
        if not self.measures:
            return []
        rows = [
            (m.label, m.name, (self.unit or "") if m.information else "", m.definition.rstrip("."))
            for m in self.measures.values()
        ]
        frame = pd.DataFrame(rows, columns=["measure", "column", "unit", "definition"])
        name = self._free_name("measures", TableBlock)
        return [Block("heading", "Measures"), TableBlock(name, "", "", frame, frame, [], {})]


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader  # not needed to load a run, or to `echo`

    loader = PackageLoader("simcomp.report")
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return templates.get_template("page.html")
