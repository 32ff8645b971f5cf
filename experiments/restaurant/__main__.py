"""Plausibility crossed with linguistic frequency, in the restaurant world."""

from pathlib import Path

import pandas as pd

from experiments.study import Study, launch
from simcomp.report.experiment import condition_plot
from simcomp.report.page import Page

ITEMS = Path(__file__).with_name("items.csv")


def conduct(study: Study):
    """Networks trained on the restaurant language read a 2 × 2 set of items."""
    study.sweep("seed", "world=restaurant")
    design = "factors=[plausibility,frequency]", "outcomes=[time,s_online,time_ideal]"
    files = f"run='{study.out / 'runs'}'", f"sentences='{ITEMS}'"
    folder = study.command("read", "items", *files, *design, quiet=False)
    means, trials = (pd.read_csv(folder / f"{name}.csv") for name in ("conditions", "items"))
    page = Page("Plausibility and frequency")
    page.figure(condition_plot(means, trials), "Means with 95% intervals over seeds.", "conditions")
    page.text("items/report.html has the contrasts, and items/items.csv the table for lme4.")
    return page, {}


if __name__ == "__main__":
    launch("restaurant", conduct, seeds=10)
