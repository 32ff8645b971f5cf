"""What a reader of a comparison must be told."""

import numpy as np
import pandas as pd

from simcomp.human.baseline import has_punctuation
from simcomp.stats.comparison.design import CONDITION_MEAN, FEWEST_UNITS

UNLISTED = 0.2  # wordfreq lacks under 1% of ordinary text, so this many suggests another language
CONFOUNDED = 0.5  # as a correlation: punctuation explains a quarter of a predictor's variance
CONTROLLED = 0.8  # a baseline column this close to punctuation stands in for it


def caveats_of(tables: dict[str, pd.DataFrame], words: pd.DataFrame, rows: int) -> list[str]:
    """A sentence for each matter, given the `tables` and `words` of a comparison of `rows` rows."""
    said, table, left_out = [], tables["table"], tables["left_out"]
    for name in table["predictor"].unique():
        reasons = [f"no value of {name}", f"no value of {name} at a previous word"]
        lost = left_out[left_out["reason"].isin(reasons)].groupby("outcome")["rows"].sum()
        if len(lost):
            said.append(
                f"{name} has no value for {lost.max():,} of the {rows:,} rows, at the word or one "
                "before it. They are left out for every predictor."
            )
    if repeats := list(table.loc[table["p_model"].isna(), "predictor"].unique()):
        said.append(f"Constant, or already in the baseline, and so untested: {', '.join(repeats)}.")
    methods = tables["methods"]
    if means := list(methods.loc[methods["held_out_by"] == CONDITION_MEAN, "outcome"]):
        said.append(
            f"Every sentence of a condition has the same {', '.join(means)}. So each such mean "
            "counts once, and the predictors are averaged over its sentences."
        )
    fewest = methods.sort_values("units").iloc[0]
    if fewest["units"] < FEWEST_UNITS:
        said.append(
            f"{fewest['outcome']} has only {fewest['units']} {fewest['held_out_by']}(s). Tests and "
            "held-out gains compare these with each other, so they are weak or empty."
        )
    if "log_frequency" in words and (share := words["log_frequency"].eq(0).mean()) > UNLISTED:
        said.append(f"{share:.0%} of the words have a log_frequency of 0. Is `language` right?")
    return said


def wrap_up(tables: dict[str, pd.DataFrame], words: pd.DataFrame, baseline: list[str]) -> list[str]:
    """A sentence on the predictors that mostly mark punctuation, if the baseline does not."""
    used = words.merge(tables["profiles"][["sentence_id", "position"]].drop_duplicates())
    predictors = list(tables["table"]["predictor"].unique())
    values = used[list(dict.fromkeys([*baseline, *predictors]))]
    with np.errstate(all="ignore"):  # a constant has no correlation
        r = values.corrwith(used["word"].map(has_punctuation).astype(float))
    confounded = [name for name in predictors if r[name] > CONFOUNDED and name != "punctuation"]
    if not confounded or r[baseline].abs().gt(CONTROLLED).any():
        return []
    return [
        f"Much higher at words with punctuation, where readers pause anyway: "
        f"{', '.join(confounded)}. The gain may show only that. Add punctuation and sentence_end "
        "to the baseline, or set exclude=punctuation."
    ]
