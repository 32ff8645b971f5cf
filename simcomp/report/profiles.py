"""A sentence's profile: entropy, its reduction and surprisal, word by word."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simcomp.report.display import shortened
from simcomp.report.style import BLUE, GREY, ORANGE, in_style, panels, set_margins

LABELLED = 60  # words; a longer sentence is marked by position
LONGEST_LABEL = 17  # letters; more would not fit under the axis
BAR = 0.36  # of the distance between two words, which leaves a space after each pair of bars


def _crowded(words: pd.DataFrame) -> bool:
    """Whether the words would run into each other if they were written level."""
    return len(words) > 8 or len(words) * words["word"].str.len().max() > 60


def label_words(axes: Axes, words: pd.DataFrame) -> None:
    """Mark the horizontal axis with one sentence's words, at their positions."""
    if len(words) > LABELLED:
        axes.set_xlabel("position")
        return
    labels = [shortened(word, LONGEST_LABEL) for word in words["word"]]
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(words["position"], labels, **(slant if _crowded(words) else {}))


def draw_profile(axes: Axes, words: pd.DataFrame, unit: str, qualifier: str = "") -> None:
    """Draw one sentence's rows from a grammar on `axes`. Words without values are shaded."""
    x = words["position"].to_numpy()
    opening = words["entropy"].iloc[0] + words["entropy_drop"].iloc[0]
    entropy = np.r_[opening, words["entropy"]]
    axes.plot(np.r_[0, x], entropy, ".-", color=GREY, label=f"entropy{qualifier}")
    for shift, column, colour, label in [
        (-BAR, "entropy_reduction", BLUE, f"entropy reduction{qualifier}"),
        (0, "surprisal", ORANGE, "surprisal"),
    ]:  # all the bars of a colour as one outline, which is much quicker to draw
        edges = np.c_[x + shift, x + shift + BAR].ravel()
        heights = np.c_[words[column].fillna(0), np.zeros(len(x))].ravel()[:-1]
        axes.stairs(heights, edges, fill=True, color=colour, linewidth=0, label=label)
    if len(lost := x[words["entropy"].isna()]):
        axes.axvspan(lost[0] - 0.5, x[-1] + 0.5, color=GREY, alpha=0.12, lw=0, label="not scored")
    axes.set(xlim=(-0.3, x[-1] + 0.6), ylim=(0, None), ylabel=unit)
    label_words(axes, words)


@in_style
def profile(words: pd.DataFrame, unit: str, qualifier: str = "") -> Figure:
    """The figure of one sentence's rows from a grammar. `qualifier` follows the word "entropy"."""
    width = min(11, max(6.5, 0.3 * len(words)))
    figure, [[axes]] = panels(size=(width, 2.8))
    set_margins(figure, left=0.7, bottom=0.9 if _crowded(words) else 0.35, right=0.1, top=0.35)
    draw_profile(axes, words, unit, qualifier)
    figure.legend(loc="upper center", ncols=4)
    return figure
