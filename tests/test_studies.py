import runpy
import sys
from pathlib import Path

import pandas as pd

from experiments import conclusions, visit
from simcomp.report import published
from tests.helpers import table


def test_the_papers_own_tables_pass_every_conclusion():
    rows = [
        (outcome, name, step, gain, published.COEFFICIENT[outcome][name])
        for outcome, gains in published.R2_ADDED.items()
        for step, (name, gain) in enumerate(gains.items(), 1)
    ]
    paper = pd.DataFrame(rows, columns=["outcome", "predictor", "step", "r2_added", "coefficient"])
    assert conclusions.verdicts(paper).all()
    reversed_ = paper.assign(step=6 - paper["step"], coefficient=-1, r2_added=0.001)
    assert not conclusions.verdicts(reversed_).any()


def test_a_study_runs_from_one_command(monkeypatch):
    settings = "train.min_sentences=100000", "reuse=false", "hydra/launcher=basic"
    monkeypatch.setattr(sys, "argv", ["restaurant", "--seeds=2", "--out=out", *settings])
    runpy.run_module("experiments.restaurant", run_name="__main__")
    effects = table("out/contrasts.csv").query("outcome == 's_online'")["estimate"]
    assert (effects[1:3] > 0).all() and Path("out/restaurant-conditions.png").exists()


def test_the_pattern_of_entering_and_leaving_is_counted_by_seed():
    values = {"a": [1, 1, 2], "b": [1, 3, 2], "c": [2, 1, 0]}  # baseline, related, unrelated
    rows = [
        {"run": run, "condition": condition, **dict.fromkeys(visit.PATTERN, value + item)}
        for run, means in values.items()
        for condition, value in zip(["baseline", "related", "unrelated"], means, strict=True)
        for item in (0, 10)
    ]
    holds = visit.pattern(pd.DataFrame(rows)).groupby("outcome")["holds"].agg(list)
    assert (holds[visit.N400], holds[visit.P600]) == ([2, 2, 1], [1, 2])
