"""A factorial design as the fixed and the random effects of a mixed model."""

from collections.abc import Sequence
from itertools import combinations, product
from math import prod

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats, Ints
from simcomp.errors import InputError
from simcomp.stats.columns import levels_of


def fixed_effects(trials: pd.DataFrame, factors: Sequence[str]) -> pd.DataFrame:
    """A column for each term: the intercept, the main effects, then the interactions.

    Each level is set against its factor's first. The columns are centred, so that a main effect
    is the mean over the levels of the other factors.
    """
    if len(trials[list(factors)].drop_duplicates()) < prod(trials[list(factors)].nunique()):
        raise InputError(
            f"The factors {', '.join(map(str, factors))} are not fully crossed: some combination "
            "of their levels has no items. Name fewer."
        )
    coded = [_against_first(trials[factor]) for factor in factors]
    terms = {"intercept": np.ones(len(trials))}
    for size in range(1, len(factors) + 1):
        for chosen in combinations(coded, size):
            for parts in product(*(factor.items() for factor in chosen)):
                names, columns = zip(*parts, strict=True)
                term = names[0] if size == 1 else " × ".join(f"({name})" for name in names)
                terms[term] = np.prod(columns, axis=0)
    return pd.DataFrame(terms, index=trials.index)


def _against_first(factor: pd.Series) -> dict[str, Floats]:
    codes, levels = levels_of(factor)
    prefix = "" if factor.name == "condition" else f"{factor.name}: "
    return {
        f"{prefix}{levels[code]} − {levels[0]}": np.where(codes == code, 1, 0) - 1 / len(levels)
        for code in range(1, len(levels))
    }


def random_effects(unit: pd.Series, levels: pd.DataFrame) -> dict[str, Ints]:
    """The effects of `unit`, which is the run or the item: each one's group for every row.

    There is an effect for the intercept, and one for each term that varies within the unit.
    `levels` has a column for each factor. An effect is left out if the data cannot tell it from
    the residual or from the fixed effects.
    """
    within = [name for name, level in levels.items() if level.groupby(unit).nunique().max() > 1]
    cells = [level for _, level in levels.items()]
    effects = {}
    for size in range(len(within) + 1):
        for term in combinations(within, size):
            groups = unit.groupby([unit, *(levels[name] for name in term)]).ngroup()
            is_residual = groups.is_unique
            is_fixed = groups.groupby(cells).nunique().max() == 1
            if not is_residual and not is_fixed:
                effects[":".join(map(str, [unit.name, *term]))] = groups.to_numpy()
    return effects
