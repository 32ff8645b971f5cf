"""Factorial experiments: runs are the participants, and each reads every item."""

import warnings
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec

from simcomp.core.arrays import Floats, Ints
from simcomp.errors import InputError

COLUMNS = ["term", "estimate", "se", "df", "p", "n", "model"]
MAX_WORK = 5e9  # rows × (levels of the random effects)²: about two minutes


def condition_means(trials: pd.DataFrame, outcome: str) -> pd.DataFrame:
    """With a 95% t interval over runs or, if there is one run, over items."""
    trials = trials if "run" in trials else trials.assign(run="")
    unit = "run" if trials["run"].nunique() > 1 else "item"
    means = trials.groupby(["condition", unit], sort=False)[outcome].mean()
    table = means.groupby("condition", sort=False).agg(["mean", "sem", "count"])
    reach = table.pop("sem") * stats.t.ppf(0.975, table["count"] - 1)
    ends = {"low": table["mean"] - reach, "high": table["mean"] + reach}
    return table.assign(**ends, over=f"{unit}s").rename(columns={"count": "n"}).reset_index()


def design(trials: pd.DataFrame, factors: Sequence[str]) -> dict[str, Floats]:
    """Each level against its factor's first, centred so that the other terms are main effects."""
    coded = []
    for factor in factors:
        first, *others = levels = trials[factor].unique()
        name = "" if factor == "condition" else f"{factor}: "
        members = {f"{name}{o} − {first}": (trials[factor] == o).to_numpy() for o in others}
        coded.append({term: is_in - 1 / len(levels) for term, is_in in members.items()})
    terms = {"intercept": np.ones(len(trials))}
    for size in range(1, len(factors) + 1):
        for crossed in (
            c for chosen in combinations(coded, size) for c in product(*(f.items() for f in chosen))
        ):
            names, columns = zip(*crossed, strict=True)
            terms[" × ".join(f"({n})" if size > 1 else n for n in names)] = np.prod(columns, axis=0)
    if np.linalg.matrix_rank(np.column_stack(list(terms.values()))) < len(terms):
        raise InputError(f"The factors {', '.join(factors)} are not fully crossed. Name fewer.")
    return terms


def _random_effects(trials: pd.DataFrame) -> dict[str, Ints]:
    """Each row's level, for the effects that the data can tell from each other and the residual."""
    found = {}
    for columns in (["run"], ["item"], ["run", "condition"], ["item", "condition"]):
        groups, units = trials.groupby(columns), trials[columns[0]].nunique()
        new = len(columns) == 1 or groups.ngroups > units
        if units > 1 and new and groups.ngroups < len(trials):
            found[":".join(columns)] = groups.ngroup().to_numpy()
    return found


def _fit(y: Floats, matrix: Floats, effects: dict[str, Ints]) -> tuple[Floats, Floats, str]:
    """The estimates, their standard errors, and the model that gave them."""
    plain, sizes = OLS(y, matrix).fit(), [codes.max() + 1 for codes in effects.values()]
    if not effects or plain.ssr <= 1e-18 * (y @ y):
        return plain.params, plain.bse, "fixed effects only"
    if len(y) * sum(sizes) ** 2 > MAX_WORK:
        return plain.params, plain.bse * np.nan, "too large to test here; fit items.csv in lme4"
    names = [[list(map(str, range(size)))] for size in sizes]
    matrices = [[np.eye(codes.max() + 1)[codes]] for codes in effects.values()]
    components, scale = VCSpec(list(effects), names, matrices), y.std()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a variance of 0 is common, and harmless here
        # Gradient methods stop short when runs agree closely, and understate the errors.
        fit = MixedLM(y / scale, matrix, np.zeros(len(y)), exog_vc=components).fit(
            method=["powell"]
        )
        estimate, se = fit.fe_params * scale, fit.bse_fe * scale
    model = " + ".join(f"(1|{name})" for name in effects)
    return estimate, se, model if fit.converged else f"{model}, not converged"


# y ~ factors + (1 | run) + (1 | item) + (1 | run:condition) + (1 | item:condition), by REML
def contrasts(trials: pd.DataFrame, outcome: str, factors: Sequence[str]) -> pd.DataFrame:
    """The t tests are conservative: their df is the number of items or runs, if fewer, less 1."""
    trials = trials if "run" in trials else trials.assign(run="")
    terms, defined = design(trials, factors), trials[outcome].notna().to_numpy()
    trials, matrix = trials[defined], np.column_stack(list(terms.values()))[defined]
    table = pd.DataFrame({"term": list(terms), "n": len(trials)}).reindex(columns=COLUMNS)
    units = [n for n in (trials["run"].nunique(), trials["item"].nunique()) if n > 1]
    if len(trials) <= len(terms) or not units or np.linalg.matrix_rank(matrix) < len(terms):
        return table.assign(model="too few values")
    estimate, se, model = _fit(trials[outcome].to_numpy(float), matrix, _random_effects(trials))
    with np.errstate(divide="ignore", invalid="ignore"):
        p = 2 * stats.t.sf(np.abs(estimate / se), df := min(units) - 1)
    return table.assign(estimate=estimate, se=se, df=df, p=p, model=model)
