"""Stepwise regression of any outcome on any predictors."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats
from simcomp.errors import InputError
from simcomp.stats.columns import names, numbers, require

MAX_SHARED = 14  # predictors; variance shares visit every subset of them
CONSTANT = 1e-10  # a column whose spread is this share of its size varies by rounding alone
REDUNDANT = 1e-7  # a predictor with this share of its spread left is a combination of others
BLOCK = 16_384  # rows that are reduced at a time, so that they stay in the cache
COLUMNS = ["step", "predictor", "coefficient", "r2_added", "p", "n"]
COLUMNS += ["share", "se", "p_coefficient", "rows_lost"]


def stepwise(table: pd.DataFrame, outcome: str, predictors: str | Sequence[str]) -> pd.DataFrame:
    """Forward selection until all predictors are in; one row for each, in order of entry.

    `r2_added` is the gain at that step and `p` its F test. `coefficient`, `se` and
    `p_coefficient` are the full model's. `share` is the gain averaged over all orders.
    Rows with an undefined value are dropped and counted. What the data cannot decide is empty.
    """
    predictors = names(predictors)
    if not predictors:
        raise InputError("A regression needs a predictor. Name one.")
    reduced, lengths, n = _reduce(table, [*predictors, outcome])
    steps = pd.DataFrame({"predictor": predictors, "n": n, "rows_lost": len(table) - n})
    if n > len(predictors) + 1 and lengths[-1] > 0:
        order = _forward_order(reduced)
        fit = _least_squares(reduced[:, [*order, -1]], n).set_axis(order)
        fit[["coefficient", "se"]] *= lengths[-1] / lengths[order, None]
        steps = steps.join(fit).fillna({"r2_added": 0}).assign(share=_shares(reduced))
        steps = pd.concat([steps.loc[order], steps.drop(order)], ignore_index=True)
    return steps.assign(step=range(1, len(steps) + 1)).reindex(columns=COLUMNS)


def regress(
    table: pd.DataFrame, outcomes: Sequence[str], predictors: Sequence[str], run: str = ""
) -> pd.DataFrame:
    """`stepwise` for each of the table's `subsets` and each outcome, marked with the name `run`."""
    fits = [
        stepwise(rows, outcome, predictors).assign(run=run, subset=subset, outcome=outcome)
        for subset, rows in subsets(table).items()
        for outcome in outcomes
    ]
    return pd.concat(fits, ignore_index=True)[["run", "subset", "outcome", *COLUMNS]]


def subsets(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The rows to fit, by name: `all` and, where a column of that name marks them, `possible`."""
    if "possible" not in table or table["possible"].isna().all():
        return {"all": table}
    return {"all": table, "possible": table[table["possible"].eq(1).fillna(False)]}


def correlations(table: pd.DataFrame, columns: Sequence[str]) -> Floats:
    """The matrix of Pearson's r, over the rows that have all `columns`. A constant has none."""
    reduced, lengths, _ = _reduce(table, columns)
    return np.where(np.outer(lengths > 0, lengths > 0), reduced.T @ reduced, np.nan)


def correlation_table(table: pd.DataFrame, predictors: Sequence[str]) -> pd.DataFrame:
    """A row for each pair of predictors (`of`, `with`), and a column of r for each subset."""
    found = pd.DataFrame(combinations(predictors, 2), columns=["of", "with"])
    for subset, rows in subsets(table).items():
        found[subset] = correlations(rows, predictors)[np.triu_indices(len(predictors), 1)]
    return found


# [X y] = QR, and a least-squares fit among the columns of R is that among those of [X y]
def _reduce(table: pd.DataFrame, columns: Sequence[str]) -> tuple[Floats, Floats, int]:
    """R of the centred columns, each scaled to length 1; their lengths; and the number of rows.

    Only rows that have all the columns are used. R is a few rows that stand for them in any fit.
    A constant column has length 0, and is 0 in R. Unlike the correlations, R keeps apart columns
    that are nearly in line, such as a year, its square and its cube.
    """
    require(table, columns, "The regression needs")
    values = [numbers(table, name) for name in columns]
    complete = np.all([np.isfinite(column) for column in values], axis=0)
    n = int(complete.sum())
    if n == 0:
        return np.zeros((1, len(columns))), np.zeros(len(columns)), 0
    if n < len(table):
        values = [column[complete] for column in values]
    means, blocks = np.array([column.mean() for column in values]), []
    for start in range(0, n, BLOCK):
        block = np.array([column[start : start + BLOCK] for column in values])
        blocks.append(np.linalg.qr(block.T - means, mode="r"))
    reduced = np.asarray(np.linalg.qr(np.vstack(blocks), mode="r"))
    lengths = np.hypot.reduce(reduced, axis=0, initial=0)
    varies = lengths > CONSTANT * np.abs(means) * np.sqrt(n)
    return reduced / np.where(varies, lengths, np.inf), np.where(varies, lengths, 0), n


def _forward_order(reduced: Floats) -> list[int]:
    """Take the predictor with the largest gain in R², partial it out, and repeat.

    The outcome is the last column. Predictors with no variance of their own are left out.
    """
    left, order = reduced.copy(), []
    while (own := np.linalg.norm(left[:, :-1], axis=0)).max() > REDUNDANT:
        directions = left[:, :-1] / np.maximum(own, REDUNDANT)
        gain = np.where(own > REDUNDANT, (left[:, -1] @ directions) ** 2, -1)
        best = int(gain.round(12).argmax())  # of gains equal but for rounding, the first
        left -= np.outer(directions[:, best], directions[:, best] @ left)
        order.append(best)
    return order


def _least_squares(reduced: Floats, n: int) -> pd.DataFrame:
    """The fit of the last column on the others, as they enter: a row for each of those."""
    from scipy.special import fdtrc  # slow to load, and `check` needs neither
    from statsmodels.regression.linear_model import OLS

    if reduced.shape[1] == 1:  # every predictor is constant
        return pd.DataFrame(
            columns=["coefficient", "se", "p_coefficient", "r2_added", "p"], dtype=float
        )
    gains = np.linalg.qr(reduced).R[:, -1] ** 2  # of each step, and then what is left
    unexplained = np.cumsum(gains[::-1])[::-1][1:]  # after 1, 2, … steps
    freedom = n - 2 - np.arange(len(unexplained))
    model = OLS(reduced[:, -1], reduced[:, :-1], hasconst=False)
    model.df_resid = freedom[-1]  # the few reduced rows stand for n, less their mean
    with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit
        fit, p = model.fit(), fdtrc(1, freedom, gains[:-1] / (unexplained / freedom))
        found = {"coefficient": fit.params, "se": fit.bse, "p_coefficient": fit.pvalues}
    return pd.DataFrame(found | {"r2_added": gains[:-1], "p": p})


# share(j) = Σ_S (R²(S ∪ {j}) − R²(S)) / (k · C(k−1, |S|))      Lindeman, Merenda & Gold
def _shares(reduced: Floats) -> Floats:
    """Each predictor's share. A set's R² counts for its members, and against the others."""
    k = reduced.shape[1] - 1
    if k > MAX_SHARED:
        return np.full(k, np.nan)
    shares = np.zeros(k)
    for size in range(1, k + 1):
        sets = np.array(list(combinations(range(k), size)))
        _, strengths, directions = np.linalg.svd(reduced.T[sets], full_matrices=False)
        r2 = np.sum((directions @ reduced[:, -1]) ** 2, axis=1, where=strengths > REDUNDANT / 2)
        containing = np.bincount(sets.ravel(), np.repeat(r2, size), k)
        shares += containing / (k * comb(k - 1, size - 1))
        if size < k:
            shares -= (r2.sum() - containing) / (k * comb(k - 1, size))
    return shares
