"""Plausibility crossed with linguistic frequency, in the restaurant world."""

from pathlib import Path

from experiments.study import Study, launch
from simcomp import stats
from simcomp.report import Page, experiment_sections

ITEMS = Path(__file__).with_name("items.csv")
OUTCOMES = ["time", "s_online", "time_ideal"]
FACTORS = ["plausibility", "frequency"]


def conduct(study: Study):
    """Networks trained on the restaurant language read a 2 × 2 set of items."""
    networks = study.sweep("seed", "world=restaurant")
    words = networks.read(ITEMS)
    result = stats.experiment(words, OUTCOMES, FACTORS)
    page = Page("Plausibility and frequency", networks.description)
    page.define([m for m in networks.measures if m.name in OUTCOMES], networks.unit)
    experiment_sections(page, result, words)
    return page, result._asdict()


if __name__ == "__main__":
    launch("restaurant", conduct, seeds=10)
