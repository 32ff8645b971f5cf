"""Regressions of reading time on the two measures and the controls."""

import pandas as pd
from matplotlib.figure import Figure

from experiments.natural_stories.scoring import LAGGED, MEASURES
from simcomp.report.style import GREY, panels
from simcomp.stats.regression import regress, stepwise

OUTCOMES = ["rt_listed", "rt_shifted"]
PREDICTORS = [*LAGGED, "position", "zone", *(f"previous_{name}" for name in LAGGED)]
OF_INTEREST = [*MEASURES, *(f"previous_{name}" for name in MEASURES)]
LABELS = {"all": "all words", "known": "known", "unpunctuated": "known, away from punctuation"}


def subsets(zones: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Punctuation closes phrases, so it reduces entropy just where readers pause anyway."""
    marked = ~zones["word"].str.fullmatch(r"\w(.*\w)?")
    clear = zones["known"] & ~marked & ~marked.shift(fill_value=True)
    return {"all": zones, "known": zones[zones["known"]], "unpunctuated": zones[clear]}


def regressions(zones: pd.DataFrame) -> pd.DataFrame:
    fits = [
        regress(own, OUTCOMES, PREDICTORS).assign(subset=n) for n, own in subsets(zones).items()
    ]
    return pd.concat(fits, ignore_index=True).drop(columns="run")


def effects(zones: pd.DataFrame, regression: pd.DataFrame) -> pd.DataFrame:
    """The measures' slopes in the full model, and in how many stories alone each is positive."""
    keys = ["outcome", "subset", "predictor"]
    alone = pd.concat(
        stepwise(story, outcome, PREDICTORS).assign(outcome=outcome, subset=name)
        for name, own in subsets(zones).items()
        for _, story in own.groupby("story")
        for outcome in OUTCOMES
    )
    positive = alone.assign(stories_positive=alone["coefficient"] > 0).groupby(keys)
    table = regression.set_index(keys)[["coefficient", "se", "p_coefficient", "n"]]
    wanted = pd.MultiIndex.from_product([OUTCOMES, subsets(zones), OF_INTEREST], names=keys)
    return table.join(positive["stories_positive"].sum()).reindex(wanted).reset_index()


def alignment(zones: pd.DataFrame) -> pd.DataFrame:
    """Whose length predicts the listed time? A word not yet seen should not."""
    lengths = zones.groupby("story")["length"]
    offsets = {f"length at z{offset:+d}": lengths.shift(-offset) for offset in (-1, 0, 1, 2)}
    fit = stepwise(zones.assign(**offsets), "rt_listed", list(offsets)).set_index("predictor")
    fit = fit.assign(t=fit["coefficient"] / fit["se"])
    return fit.loc[list(offsets), ["coefficient", "t"]].reset_index()


def draw_effects(table: pd.DataFrame) -> Figure:
    figure, [axes] = panels(1, 2, (9, 3), sharex=True, sharey=True)
    for panel, outcome in zip(axes, OUTCOMES, strict=True):
        panel.axvline(0, color=GREY, linewidth=0.8)
        for i, (subset, label) in enumerate(LABELS.items()):
            own = table[table["outcome"].eq(outcome) & table["subset"].eq(subset)]
            y = [row + 0.2 * (i - 1) for row in range(len(own))]
            panel.errorbar(own["coefficient"], y, xerr=1.96 * own["se"], fmt=".", label=label)
        panel.set(title=f"times as {outcome.removeprefix('rt_')}", xlabel="ms per bit")
    axes[0].set_yticks(range(len(OF_INTEREST)), [name.replace("_", " ") for name in OF_INTEREST])
    axes[0].invert_yaxis()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
