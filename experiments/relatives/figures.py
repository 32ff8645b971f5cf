"""Figures of the relative clauses."""

import pandas as pd
from matplotlib.figure import Figure

from experiments.hale import figures as hale_figures
from experiments.relatives.english import CONDITIONS, GRAMMARS
from simcomp.report import panels


def profiles(words: pd.DataFrame) -> Figure:
    """A row for each grammar, and a column for each kind of relative clause."""
    sentences = words.groupby(["grammar", "condition"])
    rows = [
        {f"{grammar}, {own} relative": sentences.get_group((grammar, own)) for own in CONDITIONS}
        for grammar in GRAMMARS
    ]
    return hale_figures.profiles(rows)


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
