"""Plausibility crossed with linguistic frequency, in the restaurant world."""

from pathlib import Path

from experiments.study import Study, launch
from simcomp import stats
from simcomp.report import condition_plot
from simcomp.report.page import Page

ITEMS = Path(__file__).with_name("items.csv")
OUTCOMES = ["time", "s_online", "time_ideal"]
FACTORS = ["plausibility", "frequency"]


def conduct(study: Study):
    """Networks trained on the restaurant language read a 2 × 2 set of items."""
    networks = study.sweep("seed", "world=restaurant")
    result = stats.experiment(networks.read(ITEMS), OUTCOMES, FACTORS)
    page = Page("Plausibility and frequency")
    page.define([m for m in networks.measures if m.name in OUTCOMES], networks.unit)
    figure = condition_plot(result.conditions, result.items)
    page.figure(figure, "Means with 95% intervals over seeds.", "conditions")
    effects = result.contrasts.query("term != 'intercept'")
    page.table(effects[["outcome", "term", "estimate", "se", "df", "p"]], "Contrasts", echo=True)
    return page, result._asdict()


if __name__ == "__main__":
    launch("restaurant", conduct, seeds=10)
