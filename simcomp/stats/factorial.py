"""Factorial experiments: runs are the participants, and each reads every item."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from simcomp.core.arrays import Ints
from simcomp.stats.columns import levels_of, names, numbers, require
from simcomp.stats.design import fixed_effects, random_effects

COLUMNS = ["term", "estimate", "se", "df", "p", "n", "model"]
SAME = 1e-6  # of the outcome's SD: runs this close differ by single-precision rounding alone
ROUNDING = 1e-12  # of the outcome's size: a spread this small is double-precision rounding


def condition_means(trials: pd.DataFrame, outcome: str) -> pd.DataFrame:
    """Each condition's mean of `outcome`, with a 95% t interval.

    Takes the columns `item`, `condition` and, if there are several, `run`. Gives `condition`,
    `mean`, `n`, `low`, `high` and `over`. The interval is over the `n` runs that differ or, if
    there is only one, over the items.
    """
    require(trials, ["item", "condition", outcome], "Condition means need")
    cells, conditions = levels_of(trials["condition"])
    values = _by_run(trials, outcome, cells)
    over = "runs" if values.shape[1] > 1 else "items"
    units = values.groupby("cell").mean() if over == "runs" else values
    table = units.stack().groupby("cell").agg(["mean", "sem", "count"])
    table = table.reindex(range(len(conditions)))
    mean, n = table["mean"].astype(float), table["count"].fillna(0).astype(int)
    reach = table["sem"].astype(float) * stdtrit(n - 1, 0.975)
    ends = {"low": mean - reach, "high": mean + reach}
    found = pd.DataFrame({"condition": conditions, "mean": mean, "n": n, **ends, "over": over})
    return found.reset_index(drop=True)


# y ~ f * g + (1|run) + (1|run:f) + (1|run:g) + (1|run:f:g) + the same for item
def contrasts(trials: pd.DataFrame, outcome: str, factors: str | Sequence[str]) -> pd.DataFrame:
    """Test each level against its factor's first, and the interactions, in a mixed model.

    Args:
        trials: A row for each run, item and condition, with the columns `item`, `run` (if there
            are several), the outcome and the factors. A row with a missing value is left out.
            Runs that agree count once, and so does a run's item in one cell of the design.
        outcome: The column to explain.
        factors: The columns to cross.

    Returns:
        A row for each `term`: the intercept, the main effects, then the interactions. Its columns
        are `estimate`, `se`, Satterthwaite's `df`, `p`, the `n` values used, and the `model`: its
        random effects, or why there is no test.
    """
    from simcomp.stats.mixed import fit_mixed  # slow to load, and checking items needs none

    factors = names(factors)
    require(trials, ["item", outcome, *factors], "Contrasts need")
    trials = trials.dropna(subset=factors)
    cells = trials[factors].drop_duplicates()
    terms = fixed_effects(cells, factors)
    values = _by_run(trials, outcome, trials.groupby(factors, sort=False).ngroup().to_numpy())
    rows = values.stack().dropna().reset_index(name="y")
    table = pd.DataFrame({"term": terms.columns, "n": len(rows)}).reindex(columns=COLUMNS)
    if rows.empty or rows["cell"].nunique() < len(cells):
        return table.assign(model="not tested: a condition has no values")

    means = rows.groupby("cell")["y"].mean()
    of_means = np.linalg.solve(terms, means)
    deviations = values.sub(means, axis=0, level="cell")
    spread = deviations.abs().stack().mean()
    if spread <= ROUNDING * means.abs().max():
        return table.assign(estimate=of_means, model="not tested: no variance within conditions")

    levels = cells.iloc[rows["cell"]].reset_index(drop=True)
    of_runs, of_items = (random_effects(rows[unit], levels) for unit in ("run", "item"))
    fixed = terms.to_numpy()[rows["cell"]]
    fit = fit_mixed(deviations / spread, fixed, [*of_runs.values()], [*of_items.values()])
    if fit is None:
        return table.assign(estimate=of_means, model="not tested: the fit did not converge")
    shift, se, df = fit
    estimate, se = of_means + shift * spread, se * spread
    model = " + ".join(f"(1|{name})" for name in [*of_runs, *of_items]) or "fixed effects only"
    p = 2 * stdtr(df, -np.abs(estimate / se))
    return table.assign(estimate=estimate, se=se, df=df, p=p, model=model)


def _by_run(trials: pd.DataFrame, outcome: str, cells: Ints) -> pd.DataFrame:
    """The outcome, with a row for each item in each cell and a column for each run that differs.

    Where a run has several different values for an item in a cell, this is their mean.
    """
    runs = pd.factorize(trials["run"])[0] if "run" in trials else 0
    keys = {"item": pd.factorize(trials["item"])[0], "cell": cells, "run": runs}
    rows = pd.DataFrame(keys | {"y": numbers(trials, outcome)})
    usable = np.isfinite(rows["y"]) & (rows["item"] >= 0) & (rows["cell"] >= 0)
    rows = rows[usable].drop_duplicates()
    values = rows.groupby(list(keys))["y"].mean().unstack("run")
    tolerance = SAME * (rows["y"] - rows["y"].mean()).abs().mean()
    by_run = values.to_numpy().T
    distinct: list[int] = []
    for run, own in enumerate(by_run):
        earlier = (by_run[other] for other in distinct)
        if not any(
            np.allclose(other, own, ROUNDING, tolerance, equal_nan=True) for other in earlier
        ):
            distinct.append(run)
    return values.iloc[:, distinct]
