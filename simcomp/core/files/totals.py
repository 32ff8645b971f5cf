"""A row of totals under a table, told by its arithmetic from a row whose word is "total"."""

import re
from contextlib import suppress

import numpy as np

from simcomp.core.files.table import Table
from simcomp.errors import InputError

LABEL = re.compile(r"\W*(grand )?(total[se]?|totaal|sum|summe|gesamt|ergebnis)\W*", re.IGNORECASE)
ROUNDING = 0.01  # of a column's size: a spreadsheet saves its numbers as it shows them
FEWEST = 3  # numbers above a sum, since a third word's position is the sum of the first two


def refuse_total(table: Table, last_cells: list[str]) -> None:
    """Refuse a last row that is labelled as a total and holds the sums of the rows above.

    Beside a sum it may hold a mean or a count, as in Excel's own total row, but no other number.
    """
    if not any(map(LABEL.fullmatch, last_cells)):
        return
    columns = []
    for name in table.columns:
        with suppress(InputError):
            columns.append(table.numbers(name))
    summed = False
    for column in columns:
        above, last = column[:-1][np.isfinite(column[:-1])], column[-1]
        if np.isnan(last) or len(above) < FEWEST:
            continue
        size = np.abs(above).sum()
        if abs(last - above.sum()) <= ROUNDING * size:
            outlying = last > above.max() or last < above.min()
            summed |= bool(outlying and np.isclose(last, above.sum(), rtol=ROUNDING))
        elif abs(last - above.mean()) > ROUNDING * size / len(above) and last != len(above):
            return
    if summed:
        raise InputError(f"{table.where(-1)}: a row of totals, which is not data. Remove it.")
