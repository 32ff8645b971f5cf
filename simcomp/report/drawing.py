"""A figure as the files that a page shows and a paper takes."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from simcomp.report.style import CROWD, in_style

# Without dates, the same results give the same files. The dpi of SVG and PDF is that of the parts
# that are images, such as a dense cloud of dots.
OPTIONS: dict[str, dict[str, Any]] = {
    "svg": {"dpi": 150, "metadata": dict.fromkeys(["Date", "Creator", "Format", "Type"])},
    "pdf": {"dpi": 200, "metadata": {"CreationDate": None}},
    "png": {"dpi": 120, "pil_kwargs": {"compress_level": 3}},
}


class Drawing(NamedTuple):
    """A drawn figure: its size in `inches`, and its `files` by suffix."""

    inches: tuple[float, float]
    files: dict[str, bytes]


@in_style
def draw(figure: Figure, suffixes: list[str]) -> Drawing:
    """`figure` in each of these formats: "svg", "pdf" or "png". It is laid out once for all."""
    _rasterise_crowds(figure)
    files, engine = {}, figure.get_layout_engine()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has its own fonts
        try:
            if engine:
                engine.execute(figure)
                figure.set_layout_engine(None)
            for suffix in suffixes:
                file = io.BytesIO()
                with _outlined(figure) if suffix == "pdf" else nullcontext():
                    figure.savefig(file, format=suffix, **OPTIONS[suffix])
                files[suffix] = file.getvalue()
        finally:
            figure.set_layout_engine(engine)
    return Drawing((figure.get_figwidth(), figure.get_figheight()), files)


@contextmanager
def _outlined(figure: Figure) -> Iterator[None]:
    """Text is drawn as shapes, which need no font. To embed one takes longer than all the rest."""
    texts = [text for text in figure.findobj(Text) if not text.get_path_effects()]
    for text in texts:
        text.set_path_effects([Normal()])
    try:
        yield
    finally:
        for text in texts:
            text.set_path_effects([])


def _rasterise_crowds(figure: Figure) -> None:
    for axes in figure.axes:
        for line in axes.lines:
            if line.get_marker() not in ("", "None") and len(line.get_path()) > CROWD:
                line.set_rasterized(True)
        for dots in axes.collections:
            if np.size(dots.get_offsets(), 0) > CROWD:
                dots.set_rasterized(True)
