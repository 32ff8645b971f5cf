"""One look for every figure, which leaves the caller's own matplotlib settings alone.

matplotlib reads its global settings whenever something is added to a figure or drawn. So the
figures and axes that `panels` gives put `STYLE` in force for the length of each of their calls.
"""

import inspect
import io
import math
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatterMathtext

from simcomp.core.arrays import Floats

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
BLUE, ORANGE, *_, GREY = COLOURS
UNDER_TICKS = 0.27  # inches from an axis to its label, past one line of numbers
CROWD = 1_000  # dots in a panel; more are quicker to write and to show as an image than as shapes
GRID = 80  # cells across a panel, each about as wide as a dot in a crowd
OPAQUE = 5  # dots in one such cell, which with their neighbours hide whatever is under them

STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "savefig.dpi": 120,
    "svg.fonttype": "none",  # text stays text: it can be edited, and shown in any script
    "svg.hashsalt": "simcomp",  # the same figure gives the same file
    "text.parse_math": False,  # a word such as $5 stays a word
}

Class = TypeVar("Class", bound=type)
Given = ParamSpec("Given")
Result = TypeVar("Result")
_IN_FORCE = ContextVar("style in force", default=False)  # saves setting it again in inner calls


def in_style(function: Callable[Given, Result]) -> Callable[Given, Result]:
    """Decorates a function that makes a figure, so that `STYLE` is in force all through it."""

    @wraps(function)
    def styled(*arguments: Given.args, **options: Given.kwargs) -> Result:
        if _IN_FORCE.get():
            return function(*arguments, **options)
        _IN_FORCE.set(True)
        try:
            with matplotlib.rc_context(STYLE):
                return function(*arguments, **options)
        finally:
            _IN_FORCE.set(False)

    return styled


def keep_powers_of_ten(figure: Figure) -> None:
    """Let the numbers on a logarithmic axis be read as math, as no other text is under `STYLE`."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                for tick in [*axis.get_major_ticks(), *axis.get_minor_ticks()]:
                    tick.label1.set_parse_math(True)


def _all_in_style(cls: Class) -> Class:
    for name, member in inspect.getmembers_static(cls):
        if inspect.isfunction(member) and not name.startswith("_"):
            setattr(cls, name, in_style(member))
    return cls


@_all_in_style
class StyledAxes(Axes):
    """matplotlib's axes, with `STYLE` in force in every method."""


@_all_in_style
class StyledFigure(Figure):
    """matplotlib's figure, with `STYLE` in force in every method."""

    def draw(self, renderer: RendererBase) -> None:
        """Draw as matplotlib does."""
        keep_powers_of_ten(self)
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """What a notebook shows, also if pyplot was never imported."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (6.0, 3.2), **shared: Any
) -> tuple[Figure, Any]:
    """A figure of `size` inches and its two-dimensional array of axes."""
    figure = StyledFigure(figsize=size, layout="constrained")
    styled = {"axes_class": StyledAxes}
    return figure, figure.subplots(rows, columns, squeeze=False, subplot_kw=styled, **shared)


def wrapped_panels(
    count: int, most: int, each: tuple[float, float], margins: tuple[float, float], **shared: Any
) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels in reading order, at `most` so many in a row.

    Its width and height in inches are those of `each` panel, plus the `margins`.
    """
    columns = min(count, most)
    rows = math.ceil(count / columns)
    size = margins[0] + columns * each[0], margins[1] + rows * each[1]
    figure, grid = panels(rows, columns, size, **shared)
    for unused in grid.flat[count:]:
        unused.set_visible(False)
    used = list(grid.flat[:count])
    for lowest in used[-columns:]:  # also one that stands above an unused panel
        lowest.tick_params(labelbottom=True)
    return figure, used


def set_margins(
    figure: Figure, left: float, bottom: float, right: float, top: float, gap: float = 0.0
) -> None:
    """Place the panels by these margins and this `gap` between them, in inches.

    Where the room that labels take is known, this saves measuring them: a third of a figure's time.
    """
    width, height = figure.get_size_inches()
    rows, columns = figure.axes[0].get_gridspec().get_geometry()  # type: ignore[union-attr]
    across = (width - left - right - gap * (columns - 1)) / columns
    down = (height - bottom - top - gap * (rows - 1)) / rows
    figure.set_layout_engine(None)
    edges = left / width, bottom / height, 1 - right / width, 1 - top / height
    figure.subplots_adjust(*edges, wspace=gap / across, hspace=gap / down)
    for axes in figure.axes:
        axes.xaxis.set_label_coords(0.5, -UNDER_TICKS / down)


def scatter(axes: Axes, x: Floats, y: Floats, colour: str, crowded: bool, label: str = "") -> None:
    """A dot for each pair, small and faint if the panel is `crowded`.

    Dots that others would hide are left out, which saves time and loses no outlier.
    """
    points = np.column_stack([x, y])
    points = points[np.isfinite(points).all(axis=1)]
    if crowded and len(points):
        span = np.ptp(points, axis=0)
        cells = (points - points.min(axis=0)) / np.where(span > 0, span, 1) * GRID
        cell = cells.astype(int) @ [GRID + 1, 1]
        points = points[pd.Series(cell).groupby(cell).cumcount().to_numpy() < OPAQUE]
    size, alpha = (1.7, 0.4) if crowded else (4, 0.6)
    axes.plot(
        *points.T, "o", color=colour, mew=0, ms=size, alpha=alpha, label=label, rasterized=crowded
    )
