"""The columns that an analysis is asked for, as users name and fill them."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats, Ints
from simcomp.core.files import GAPS
from simcomp.errors import InputError, nearest


def names(given: str | Iterable[str]) -> list[str]:
    """One name or several, as a list that has each once."""
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def require(table: pd.DataFrame, columns: Sequence[str], who_needs: str) -> None:
    """Refuse a table that lacks one of the `columns`. The message starts with `who_needs`."""
    for name in columns:
        if name not in table:
            hint = nearest(str(name), map(str, table.columns))
            raise InputError(f"{who_needs} a column '{name}'.{hint}")


def is_empty(column: pd.Series) -> pd.Series:
    """Which cells are missing or blank."""
    return column.isna() | column.astype(str).str.strip().eq("")


def is_gap(column: pd.Series) -> pd.Series:
    """Which cells of a column of numbers are missing, blank, or a gap written out, such as NA."""
    return column.isna() | column.astype(str).str.strip().str.casefold().isin(GAPS)


def levels_of(factor: pd.Series) -> tuple[Ints, pd.Index]:
    """Each row's level as a number, and the levels: as they appear, or in a categorical's order."""
    return pd.factorize(factor, sort=isinstance(factor.dtype, pd.CategoricalDtype))


def numbers(table: pd.DataFrame, name: str) -> Floats:
    """The column as floats, with NaN for a missing value. Refuses one that holds other things."""
    try:
        return table[name].to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(f"The column '{name}' does not hold numbers. Name another.") from None
