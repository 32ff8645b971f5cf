"""Figures for the four phenomena."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from experiments.hale.reading_times import MAIN_VERB_REGION
from simcomp.report import draw_profile, label_words, panels
from simcomp.report.style import BLUE, GREY, ORANGE

RELATIVES = {"subject": BLUE, "object": ORANGE}


def profiles(rows: list[dict[str, pd.DataFrame]]) -> Figure:
    """Rows of panels on one scale. Each panel has its title, and the words of one sentence."""
    figure, axes = panels(len(rows), len(rows[0]), (10, 0.4 + 2.5 * len(rows)), sharey=True)
    sentences = {title: words for row in rows for title, words in row.items()}
    for panel, (title, words) in zip(axes.flat, sentences.items(), strict=True):
        draw_profile(panel, words, "bits")
        panel.set_title(title)
    axes[0, 0].set_ylim(0, 1.08 * max(words["entropy"].max() for words in sentences.values()))
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def regression(regions: pd.DataFrame, line: dict[str, float]) -> Figure:
    """Each region's time against its entropy reduction, with the fitted `line`."""
    figure, [[axes]] = panels(size=(6, 3.6))
    for condition, colour in RELATIVES.items():
        own = regions[regions["condition"] == condition]
        axes.plot(own["entropy_reduction"], own["rt_ms"], "o", color=colour, label=condition)
    for region in regions[regions["region"] == MAIN_VERB_REGION].itertuples():
        place = region.entropy_reduction, region.rt_ms
        shift = 0, (7 if region.condition == "object" else -13)
        axes.annotate("hoped for", place, shift, textcoords="offset points", ha="center")
    x = np.array([0, regions["entropy_reduction"].max()])
    label = f"{line['alpha']:.2f} × reduction + {line['beta']:.0f}"
    axes.plot(x, line["alpha"] * x + line["beta"], color=GREY, label=label)
    axes.set(xlabel="mean entropy reduction in the region (bits)", ylabel="reading time (ms)")
    axes.margins(0.08)
    axes.legend(loc="lower right")
    return figure


def readers(times: pd.DataFrame, words: pd.DataFrame, line: dict[str, float]) -> Figure:
    """The readers' mean time at each word, beside what the `line` predicts."""
    figure, [axes] = panels(1, 2, (10, 3.4), sharey=True)
    for panel, (condition, colour) in zip(axes, RELATIVES.items(), strict=True):
        own = times[times["condition"] == condition].groupby("position")["rt_ms"]
        shown = words[words["condition"].eq(condition) & words["position"].isin(own.groups)]
        mean, label = own.mean(), "readers (mean ± SE)"
        panel.errorbar(mean.index, mean, own.sem(), fmt="o-", color=colour, label=label)
        predicted = line["alpha"] * shown["entropy_reduction"] + line["beta"]
        panel.plot(shown["position"], predicted, "s--", color=GREY, label="predicted")
        panel.set_title(f"{condition} relative")
        panel.legend(loc="upper left")
        label_words(panel, shown)
    axes[0].set_ylabel("reading time (ms)")
    return figure
