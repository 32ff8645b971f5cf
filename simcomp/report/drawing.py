"""A figure as the files that a page shows and a paper takes.

matplotlib draws it once, as SVG. Typst converts that to PDF and PNG, in a fraction of the time that
matplotlib takes to draw the figure again.
"""

import io
import re
import warnings
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import typst
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text

from simcomp.report.style import CROWD, in_style, keep_powers_of_ten

IMAGE_DPI = 200  # of the parts of an SVG or PDF that are images, such as a dense cloud of dots
PNG_DPI = 120
_CONVERTER = Path(__file__).with_name("templates") / "figure.typ"
_UNDATED = dict.fromkeys(["Date", "Creator", "Format", "Type"])  # the same results, the same file
_MISSING = "\N{REPLACEMENT CHARACTER}"
_BEYOND_ASCII = re.compile("[^\x00-\x7f]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@in_style
def draw(figure: Figure, png: bool = False) -> dict[str, bytes]:
    """The files of `figure` by their suffix: "svg", "pdf" and, if asked for, "png"."""
    svg = _svg(figure)
    fonts = _font_files(figure)
    printable = _without_missing_letters(svg, fonts)
    files = {"svg": svg.encode(), "pdf": _converted(printable, "pdf", fonts)}
    if png:
        files["png"] = _converted(printable, "png", fonts)
    return files


def _svg(figure: Figure) -> str:
    _rasterise_crowds(figure)
    keep_powers_of_ten(figure)
    file, engine = io.StringIO(), figure.get_layout_engine()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has its own fonts
        try:
            if engine:  # left to itself, `savefig` would draw everything an extra time for this
                engine.execute(figure)
                figure.set_layout_engine(None)
            figure.savefig(file, format="svg", dpi=IMAGE_DPI, metadata=_UNDATED)
        finally:
            figure.set_layout_engine(engine)
    return _NOT_XML.sub(_MISSING, file.getvalue())


def _font_files(figure: Figure) -> set[str]:
    """The fonts that matplotlib has chosen for the figure's texts."""
    files: set[str] = set()
    for properties in {text.get_fontproperties() for text in figure.findobj(Text)}:
        for family in properties.get_family():
            wanted = properties.copy()
            wanted.set_family(family)
            files.add(findfont(wanted))
    return files


def _without_missing_letters(svg: str, font_files: set[str]) -> str:
    """A letter that none of the fonts has is replaced, or it would spoil its whole label."""
    fonts = [get_font(file) for file in font_files]
    for letter in set(_BEYOND_ASCII.findall(svg)):
        if not any(font.get_char_index(ord(letter)) for font in fonts):
            svg = svg.replace(letter, _MISSING)
    return svg


def _converted(svg: str, suffix: Literal["pdf", "png"], font_files: set[str]) -> bytes:
    beside = _fonts_in(frozenset(Path(file).parent for file in font_files))
    inputs = {"svg": svg}
    return typst.compile(
        _CONVERTER, format=suffix, ppi=PNG_DPI, font_paths=beside, sys_inputs=inputs
    )


@cache
def _fonts_in(folders: frozenset[Path]) -> typst.Fonts:
    """The fonts in these folders. To look through all of a system's would take long."""
    return typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=sorted(folders)
    )


def _rasterise_crowds(figure: Figure) -> None:
    for axes in figure.axes:
        for line in axes.lines:
            if line.get_marker() not in ("", "None") and len(line.get_path()) > CROWD:
                line.set_rasterized(True)
        for dots in axes.collections:
            if np.size(dots.get_offsets(), 0) > CROWD:
                dots.set_rasterized(True)
