"""The tables of a regression on one run or many."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Regression:
    """What `simcomp.regress_runs` found. docs/regression.md describes the tables' columns.

    Attributes:
        regression: The stepwise table of every run, subset and outcome.
        runs: A row for each run, with its setting, seed and R².
        pooled: For each setting, the medians over its runs, with their range.
        effects: What each setting does to the variance shares. Empty if none differs.
        correlations: Pearson's r between the predictors, in each run.
        words: The columns that were read from each run, by its name.
        left_out: The reason for each run that was not used, by its name.
        unconverged: The runs that were used though they did not converge. Only a lone run is.
        outcomes: The columns explained.
        predictors: The columns that explain them.
        unit: The unit of information, if the tables state it.
        as_published: Whether the runs and the analysis are those of Frank's Tables 2 to 4.
        description: The runs' world, seeds and shared settings, if the tables are those of runs.
        reports: The report.html of each run that has one on disk, by its name.
    """

    regression: pd.DataFrame
    runs: pd.DataFrame
    pooled: pd.DataFrame
    effects: pd.DataFrame
    correlations: pd.DataFrame
    words: dict[str, pd.DataFrame]
    left_out: dict[str, str]
    unconverged: list[str]
    outcomes: list[str]
    predictors: list[str]
    unit: str | None
    as_published: bool
    description: str
    reports: dict[str, Path]

    def __repr__(self) -> str:
        return repr(self.regression if len(self.runs) == 1 else self.pooled)
