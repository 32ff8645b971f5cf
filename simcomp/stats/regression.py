"""Stepwise regression of any outcome on any predictors."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats

MAX_SHARED = 14  # predictors; variance shares visit every subset of them
TINY = 1e-10
COLUMNS = ["step", "predictor", "coefficient", "r2_added", "p", "n"]
COLUMNS += ["share", "se", "p_coefficient", "rows_lost"]


def _correlations(values: Floats) -> Floats:
    """A column that is constant, up to rounding, correlates with nothing, itself included."""
    centred = values - values.mean(axis=0)
    length = np.linalg.norm(centred, axis=0)
    varies = length > TINY * np.linalg.norm(values, axis=0)
    unit = centred / np.where(varies, length, np.inf)
    return unit.T @ unit


def _complete_rows(table: pd.DataFrame, columns: Sequence[str]) -> Floats:
    values = table[list(columns)].to_numpy(dtype=float, na_value=np.nan)
    return values[np.isfinite(values).all(axis=1)]


def correlations(table: pd.DataFrame, columns: Sequence[str]) -> Floats:
    """Over the rows in which all `columns` are defined. A constant has none."""
    values = _complete_rows(table, columns)
    matrix = _correlations(values) if len(values) else np.zeros((len(columns),) * 2)
    return np.where(np.outer(matrix.diagonal(), matrix.diagonal()) > 0, matrix, np.nan)


def _forward_order(correlations: Floats) -> list[int]:
    """Take the predictor with the largest gain in R², partial it out, and repeat.

    The outcome is the last column. Predictors with no variance of their own are left out.
    """
    left, order = correlations.copy(), []
    while (own := left.diagonal()[:-1]).max() > TINY:
        gain = np.where(own > TINY, left[:-1, -1] ** 2 / np.maximum(own, TINY), -1)
        order.append(best := int(gain.round(12).argmax()))
        left = left - np.outer(left[best], left[best]) / left[best, best]
    return order


# share(j) = Σ_S (R²(S ∪ {j}) − R²(S)) / (k · C(k−1, |S|))      Lindeman, Merenda & Gold
def _shares(correlations: Floats) -> Floats:
    k = len(correlations) - 1
    if k > MAX_SHARED:
        return np.full(k, np.nan)
    shares = np.zeros(k)
    for size in range(1, k + 1):
        sets = np.array(list(combinations(range(k), size)))
        among, with_outcome = correlations[sets[:, :, None], sets[:, None]], correlations[sets, -1]
        inverse = np.linalg.pinv(among, TINY, hermitian=True)
        r2 = np.einsum("si,sij,sj->s", with_outcome, inverse, with_outcome)
        containing = np.bincount(sets.ravel(), np.repeat(r2, size), k)
        shares += containing / (k * comb(k - 1, size - 1))
        if size < k:
            shares -= (r2.sum() - containing) / (k * comb(k - 1, size))
    return shares


def stepwise(table: pd.DataFrame, outcome: str, predictors: Sequence[str]) -> pd.DataFrame:
    """Forward selection until all predictors are in; one row for each, in order of entry.

    `r2_added` is the gain at that step and `p` its F test. `coefficient`, `se` and
    `p_coefficient` are the full model's. `share` is the gain averaged over all orders.
    Rows with an undefined value are dropped and counted. What the data cannot decide is empty.
    """
    from scipy.special import fdtrc
    from statsmodels.regression.linear_model import OLS  # slow to load, and `check` needs none

    values = _complete_rows(table, [*predictors, outcome])
    n, k = len(values), len(predictors)
    found = {name: np.full(k, np.nan) for name in COLUMNS}
    order: list[int] = []
    if n > k + 1 and (matrix := _correlations(values))[-1, -1] > 0:
        order = _forward_order(matrix)
        centred = values - values.mean(axis=0)
        fit = OLS(centred[:, -1], np.c_[np.ones(n), centred[:, order]]).fit(method="qr")
        explained = fit.model.effects[1:] ** 2  # sequential sums of squares
        residual = np.append(np.cumsum(explained[::-1])[::-1], 0)[1:] + fit.ssr
        freedom = n - 2 - np.arange(len(order))
        with np.errstate(divide="ignore", invalid="ignore"):
            found["p"][order] = fdtrc(1, freedom, explained * freedom / residual)
            found["p_coefficient"][order] = fit.pvalues[1:]
        found["r2_added"][:] = 0
        found["r2_added"][order] = explained / fit.centered_tss
        found["coefficient"][order], found["se"][order] = fit.params[1:], fit.bse[1:]
        found["share"] = _shares(matrix)
    order += [j for j in range(k) if j not in order]
    fixed = {"step": np.arange(1, k + 1), "predictor": [predictors[j] for j in order], "n": n}
    ordered = {name: column[order] for name, column in found.items()}
    return pd.DataFrame(ordered | fixed | {"rows_lost": len(table) - n})


def regress(
    table: pd.DataFrame, outcomes: Sequence[str], predictors: Sequence[str], run: str = ""
) -> pd.DataFrame:
    """`stepwise` for each outcome, on all rows and, where a column marks them, the possible."""
    fits = [
        stepwise(rows, outcome, predictors).assign(run=run, subset=subset, outcome=outcome)
        for subset, rows in subsets(table).items()
        for outcome in outcomes
    ]
    return pd.concat(fits, ignore_index=True)[["run", "subset", "outcome", *COLUMNS]]


def subsets(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    if "possible" not in table or table["possible"].isna().all():
        return {"all": table}
    return {"all": table, "possible": table[table["possible"].eq(1).fillna(False)]}
