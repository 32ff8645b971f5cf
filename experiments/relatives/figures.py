"""Figures of the relative clauses."""

import pandas as pd
from matplotlib.figure import Figure

from experiments.relatives.english import CONDITIONS, GRAMMARS
from simcomp.report import draw_profile, panels


def profiles(words: pd.DataFrame) -> Figure:
    """A row for each grammar, and a column for each kind of relative clause."""
    figure, axes = panels(len(GRAMMARS), len(CONDITIONS), (10, 5.6), sharey=True)
    for row, grammar in zip(axes, GRAMMARS, strict=True):
        for panel, condition in zip(row, CONDITIONS, strict=True):
            own = words[words["grammar"].eq(grammar) & words["condition"].eq(condition)]
            draw_profile(panel, own, "bits")
            panel.set_title(f"{grammar}, {condition} relative")
    axes[0, 0].set_ylim(0, 1.08 * words["entropy"].max())
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def hierarchy(sentences: pd.DataFrame) -> Figure:
    """Each sentence as a point, and the means as a line."""
    figure, [axes] = panels(1, sentences["analysis"].nunique(), (10, 3.4), sharey=True)
    for panel, (analysis, own) in zip(axes, sentences.groupby("analysis", sort=False), strict=True):
        ranks = own.groupby("rank")
        panel.plot(own["rank"], own["entropy_reduction"], "o", alpha=0.6, label="sentence")
        panel.plot(ranks["entropy_reduction"].mean(), label="mean")
        names = ranks["relativised"].first().str.replace(" ", "\n")
        panel.set_xticks(names.index, names)
        panel.set_title(f"{analysis} analysis")
    axes[0].set_ylabel("summed entropy reduction (bits)")
    axes[0].legend(loc="upper left")
    return figure
