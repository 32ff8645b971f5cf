"""One look for every figure."""

from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
BLUE, ORANGE, *_, GREY = COLOURS

STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "savefig.dpi": 120,
    "text.parse_math": False,  # a word such as $5 stays a word
}


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (6.0, 3.2), **shared: Any
) -> tuple[Figure, Any]:
    """A figure of `size` inches and its two-dimensional array of axes."""
    matplotlib.rcParams.update(STYLE)
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)
