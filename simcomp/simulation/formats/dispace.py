"""Observations and vectors: a header of atoms, then a row for each observation or dimension."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats
from simcomp.core.files import Table, read_matrix, write_table
from simcomp.core.text import composed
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
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        allowed = "0 or 1" if binary else "from 0 to 1"
        raise InputError(
            f"{table.where(row)}: '{columns[column]}' is {values[row, column]:g}. "
            f"It must be {allowed}."
        )
    return values


def read_observations(path: str | Path) -> tuple[list[str], Bools]:
    """The atoms in a file of observations, and a row of their truth values for each."""
    table = read_matrix(path)
    atoms = _atoms(table)
    return list(atoms), _values(table, list(atoms.values()), binary=True) == 1


def read_vectors(path: str | Path, atoms: Sequence[str] | None = None) -> Space:
    """The space in a file of vectors: of all its atoms, or of `atoms` in their order and case."""
    table = read_matrix(path)
    found = _atoms(table)
    if len(table.lines) > MAX_DIMENSIONS:
        raise InputError(f"{path}: over {MAX_DIMENSIONS:,} dimensions. Use fewer rows.")
    in_any_case = {composed(name).casefold(): column for name, column in found.items()}
    chosen = []
    for atom in atoms or found:
        column = found.get(atom) or in_any_case.get(composed(atom).casefold())
        if column is None:
            hint = nearest(atom, sorted(found.keys() - set(atoms or ())))
            raise InputError(f"{path}: no column for the atom '{atom}'.{hint or ' Add one.'}")
        chosen.append(column)
    return Space(list(atoms or found), _values(table, chosen, binary=False))


def write_matrix(atoms: list[str], values: Floats | Bools, path: Path) -> None:
    """Write a column for each atom, parted by spaces for dispace, or by commas in a .csv."""
    numbers = values.astype(np.int8) if values.dtype == bool else values
    write_table(pd.DataFrame(numbers, columns=atoms), path, "," if path.suffix == ".csv" else " ")
