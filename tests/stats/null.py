"""Experiments in which no factor has an effect. `python -m tests.stats.null` tests many of them."""

import sys
from itertools import combinations, product

import numpy as np
import pandas as pd

from simcomp.stats import contrasts

# Each factor varies within (w) or between (b) the items.
FACTORS = ["w", "b", "ww", "wb", "bb"]
GAPS = ["none", "sentences", "values"]  # a fifth of these is missing


def simulate(rng, kinds, runs, gaps="none", items=12):
    """The trials and their factors. The residual's SD is 1, and each effect's from 0 to 1.5."""
    factors = ["f", "g"][: len(kinds)]
    rows = product(range(runs), range(items), *[range(2) for _ in kinds])
    trials = pd.DataFrame(rows, columns=["run", "item", *factors])
    for place, (factor, kind) in enumerate(zip(factors, kinds, strict=True)):
        if kind == "b":
            trials = trials[trials[factor] == trials["item"] // 2**place % 2]
    y = rng.normal(size=len(trials))
    for unit, size in product(["run", "item"], range(len(factors) + 1)):
        for term in combinations(factors, size):
            if runs > 1 or unit == "item":
                groups = trials.groupby([unit, *term]).ngroup().to_numpy()
                y += rng.normal(0, rng.uniform(0, 1.5), groups.max() + 1)[groups]
    trials = trials.assign(y=y)
    if gaps != "none":
        lost = trials.groupby(["item", *factors, *(["run"] if gaps == "values" else [])]).ngroup()
        trials.loc[rng.permutation(lost.max() + 1)[lost] < lost.max() / 5, "y"] = np.nan
    return trials, factors


def p_values(kinds, runs, gaps, experiments):
    """The p of every term but the intercept, in so many seeded experiments."""
    rng = np.random.default_rng([FACTORS.index(kinds), runs, GAPS.index(gaps)])
    found = (simulate(rng, kinds, runs, gaps) for _ in range(experiments))
    return pd.concat(contrasts(trials, "y", factors)["p"][1:] for trials, factors in found).dropna()


if __name__ == "__main__":
    for runs, kinds, gaps in product([1, 4, 10], FACTORS, GAPS):
        if runs > 1 or gaps != "values":
            p = p_values(kinds, runs, gaps, int(sys.argv[1]) // len(kinds))
            print(
                f"{runs} runs, {kinds}, gaps: {gaps}: {(p < 0.05).mean():.1%} of {len(p)}",
                flush=True,
            )
