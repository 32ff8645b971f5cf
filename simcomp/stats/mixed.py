"""A linear mixed model with crossed runs and items, fitted by mixedlm."""

import warnings

import mixedlm
import numpy as np
import pandas as pd
from mixedlm.models import LmerResult
from scipy import sparse
from scipy.linalg import helmert
from scipy.sparse.linalg import lsqr

from simcomp.core.arrays import Floats, Ints

FLOOR = 1e-3  # the least σ, as a share of y's SD; below it, rounding spoils the fit
LOPSIDED = 30  # mixedlm's search and derivatives are made for a σ_k / σ up to about this


# y = Xβ + Σ_k Z_k u_k + ε,   u_k ~ N(0, σ_k² I),   ε ~ N(0, σ² I)
def fit_mixed(
    values: pd.DataFrame, fixed: Floats, of_runs: list[Ints], of_items: list[Ints]
) -> tuple[Floats, Floats, Floats] | None:
    """β by REML, with its standard errors and Satterthwaite's degrees of freedom.

    None if the search for the variances does not converge.

    Args:
        values: y, with an SD of about 1: a row for each sentence and a column for each run.
        fixed: X, with a row for each value that is not missing, sentence by sentence.
        of_runs: For each random effect of the runs, the group of each of those rows.
        of_items: The same for the items.
    """
    y, weight = _uncross(values)
    fixed = fixed * weight[:, None]
    groups = [*of_runs, *(np.where(weight > 0, group + 1, 0) for group in of_items)]
    slopes = [np.ones(len(y)) for _ in of_runs] + [weight for _ in of_items]
    y, sigma = _with_floor(y, fixed, slopes, groups)
    with warnings.catch_warnings(action="ignore"):  # a variance of 0 is common, and harmless
        if sigma > 1 / LOPSIDED:
            fit = _lmer(y, fixed, slopes, groups)
        else:  # find each effect's size, then fit again in units that make them all small
            first = _lmer(
                y, fixed, [slope / sigma for slope in slopes], groups, np.ones(len(groups))
            )
            sizes = first.theta / sigma
            units = np.maximum(sizes, 1) * LOPSIDED
            fit = _lmer(y, fixed, list(units[:, None] * slopes), groups, sizes / units)
        if not fit.converged:
            return None
        se, df = np.sqrt(fit.vcov().diagonal()), mixedlm.satterthwaite_df(fit).df
    return fit.beta.astype(float), se, df.astype(float)


def _lmer(
    y: Floats, fixed: Floats, slopes: list[Floats], groups: list[Ints], start: Floats | None = None
) -> LmerResult:
    """The formula holds only our own names, so a user's can be anything."""
    data = pd.DataFrame(fixed).add_prefix("x")
    terms = list(data)
    for k, (slope, group) in enumerate(zip(slopes, groups, strict=True)):
        data[f"z{k}"], data[f"g{k}"] = slope, group
        terms.append(f"(0 + z{k} | g{k})")
    formula = f"y ~ 0 + {' + '.join(terms)}"
    data["y"] = y
    fit = mixedlm.lmer(formula, data, start=start)
    if fit.converged:
        return fit
    simplex = mixedlm.LmerControl(optimizer="Nelder-Mead")  # slower, but it needs no derivatives
    return mixedlm.lmer(formula, data, start=fit.theta, control=simplex)


def _uncross(values: pd.DataFrame) -> tuple[Floats, Floats]:
    """Rotate each set of n runs with the same gaps into √n × their mean, and n − 1 differences.

    The likelihood stays the same. But items and fixed effects cancel in the differences, so that
    runs and items are hardly crossed any more, and a large fit takes a second instead of minutes.
    Gives the rotated values, and the weight that items and fixed effects have in each.
    """
    rotated, weight = values.to_numpy(copy=True), np.zeros(values.shape)
    present = ~np.isnan(rotated)
    _, gaps = np.unique(present, axis=1, return_inverse=True)
    for runs in (np.flatnonzero(gaps == pattern) for pattern in np.unique(gaps)):
        rotated[:, runs] = rotated[:, runs] @ helmert(len(runs), full=True).T
        weight[:, runs[0]] = np.sqrt(len(runs))
    return rotated[present], weight[present]


def _with_floor(
    y: Floats, fixed: Floats, slopes: list[Floats], groups: list[Ints]
) -> tuple[Floats, float]:
    """y, with σ raised to `FLOOR` if the effects explain it all, and a rough value of σ.

    What is added is orthogonal to every effect, so it can widen an error but moves no mean.
    """
    rows = np.arange(len(y))
    random = [sparse.coo_array((z, (rows, g))) for z, g in zip(slopes, groups, strict=True)]
    effects = sparse.hstack([sparse.coo_array(fixed), *random], format="csr")
    noise = np.random.default_rng(0).normal(size=len(y))
    error, noise = (v - effects @ lsqr(effects, v, atol=1e-8, btol=1e-8)[0] for v in (y, noise))
    if np.linalg.norm(noise) < FLOOR:  # as many effects as values: they say nothing about σ yet
        return y, 1
    sigma = float(np.linalg.norm(error) / np.linalg.norm(noise))
    return (y, sigma) if sigma > FLOOR else (y + FLOOR * noise, FLOOR)
