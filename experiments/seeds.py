"""Frank's Tables 2 to 4 over many seeds."""

import pandas as pd

from experiments.study import Study, launch
from simcomp.report import published
from simcomp.report.labels import measures_named
from simcomp.report.regression import regression_page
from simcomp.report.style import BLUE, ORANGE, panels
from simcomp.stats.pooling import TOTAL, with_totals

ROWS = [TOTAL, "s_sem", "dh_sem", "s_syn", "dh_syn", "position"]


def beside_the_paper(regression: pd.DataFrame):
    figure, (row,) = panels(1, 2, (9.5, 3), sharey=True)
    rows = with_totals(regression)
    titles = {"time": "Table 3: the network's times", "time_ideal": "Table 4: ideal vectors"}
    for axes, (outcome, title) in zip(row, titles.items(), strict=True):
        for subset, colour, shift in (("all", ORANGE, -0.17), ("possible", BLUE, 0.17)):
            own = rows[(rows["outcome"] == outcome) & (rows["subset"] == subset)]
            y, label = own["predictor"].map(ROWS.index) + shift, f"{subset} prefixes"
            axes.plot(own["r2_added"], y, "o", ms=4, mew=0, alpha=0.5, color=colour, label=label)
        paper = published.R2_ADDED[outcome] | {TOTAL: sum(published.R2_ADDED[outcome].values())}
        axes.plot([paper[name] for name in ROWS], range(len(ROWS)), "k|", ms=17, label="paper")
        axes.set(title=title, xlabel="R² added")
    names = ["All together", *(measure.label for measure in measures_named(ROWS))]
    row[0].set_yticks(range(len(ROWS)), names)
    row[0].invert_yaxis()
    row[1].legend(loc="lower right")
    return figure


def conduct(study: Study):
    """Frank's Tables 2 to 4 over many seeds, for all and for possible prefixes."""
    study.sweep("seed")
    result = study.pool()
    page = regression_page(result)
    page.heading("Beside the paper")
    page.figure(beside_the_paper(result.regression), "A dot for each seed.", "tables")
    return page, {"regression": result.regression, "pooled": result.pooled, "runs": result.runs}


if __name__ == "__main__":
    launch("seeds", conduct, seeds=20)
