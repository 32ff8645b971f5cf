"""Observations and vectors: a header of atoms, then a row for each observation or dimension."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats
from simcomp.core.files import Table, read_matrix, write_table
from simcomp.errors import InputError, nearest
from simcomp.simulation.space.space import Space

MAX_DIMENSIONS = 20_000


def _atoms(table: Table) -> dict[str, str]:
    """Each atom's name, without spaces, and its column."""
    names = {re.sub(r"\s*([(),])\s*", r"\1", column): column for column in table.columns}
    if len(names) < len(table.columns):
        raise InputError(f"{table.path}: two columns name the same atom. Keep one.")
    return names


def _values(table: Table, columns: list[str], *, binary: bool) -> Floats:
    values = np.column_stack([table.numbers(column, gaps=False) for column in columns])
    wrong = (values != 0) & (values != 1) if binary else (values < 0) | (values > 1)
    for row, column in np.argwhere(wrong)[:1]:
        allowed = "0 or 1" if binary else "from 0 to 1"
        raise InputError(
            f"{table.where(row)}: '{columns[column]}' is {values[row, column]:g}. "
            f"It must be {allowed}."
        )
    return values


def read_observations(path: str | Path) -> tuple[list[str], Bools]:
    atoms = _atoms(table := read_matrix(path))
    return list(atoms), _values(table, list(atoms.values()), binary=True) == 1


def read_vectors(path: str | Path, atoms: Sequence[str] | None = None) -> Space:
    """With `atoms`, their columns in that order, however the file orders and cases them."""
    found = _atoms(table := read_matrix(path))
    if len(table.lines) > MAX_DIMENSIONS:
        raise InputError(f"{path}: over {MAX_DIMENSIONS:,} dimensions. Use fewer rows.")
    columns = {name.casefold(): column for name, column in found.items()} | found
    chosen = []
    for atom in atoms or found:
        if (column := columns.get(atom) or columns.get(atom.casefold())) is None:
            hint = nearest(atom, sorted(found.keys() - set(atoms or ())))
            raise InputError(f"{path}: no column for the atom '{atom}'.{hint or ' Add one.'}")
        chosen.append(column)
    return Space(list(atoms or found), _values(table, chosen, binary=False))


def write_matrix(atoms: list[str], values: Floats | Bools, path: Path) -> None:
    """Separated by spaces, as dispace reads it, unless the file's name ends in .csv."""
    numbers = values.astype(np.int8) if values.dtype == bool else values
    write_table(pd.DataFrame(numbers, columns=atoms), path, "," if path.suffix == ".csv" else " ")
