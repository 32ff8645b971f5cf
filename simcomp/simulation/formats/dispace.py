"""Observations and vectors: a value for each atom in each observation or dimension."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats
from simcomp.core.files import write_table
from simcomp.errors import InputError, nearest
from simcomp.simulation.formats.layouts import Vector, in_any_case, spelling, vectors_in
from simcomp.simulation.space import MAX_DIMENSIONS
from simcomp.simulation.space.space import Space


def read_observations(path: str | Path) -> tuple[list[str], Bools]:
    """The atoms in a file of observations, and a row of their truth values for each."""
    found = _by_atom(path)
    return list(found), _matrix(list(found.values()), binary=True) == 1


def read_vectors(path: str | Path, atoms: Sequence[str] | None = None) -> Space:
    """The space in a file of vectors: of all its atoms, or of `atoms` in their order and case."""
    found = _by_atom(path, atoms or ())
    unclaimed = sorted(found.keys() - set(atoms or ()))  # the vector of `a` is not also that of `A`
    loosely = {in_any_case(name): found[name] for name in unclaimed}
    chosen = []
    for atom in atoms or found:
        vector = found.get(atom) or loosely.get(in_any_case(atom))
        if vector is None:
            hint = nearest(atom, unclaimed)
            raise InputError(f"{path}: no vector for the atom '{atom}'.{hint or ' Add one.'}")
        chosen.append(vector)
    vectors = _matrix(chosen, binary=False)
    if len(vectors) > MAX_DIMENSIONS:
        raise InputError(f"{path}: over {MAX_DIMENSIONS:,} dimensions. Use fewer.")
    return Space(list(atoms or found), vectors)


def write_matrix(atoms: list[str], values: Floats | Bools, path: Path) -> None:
    """Write a column for each atom, parted by spaces for dispace, or by commas in a .csv."""
    numbers = values.astype(np.int8) if values.dtype == bool else values
    write_table(pd.DataFrame(numbers, columns=atoms), path, "," if path.suffix == ".csv" else " ")


def _by_atom(path: str | Path, atoms: Sequence[str] = ()) -> dict[str, Vector]:
    found: dict[str, Vector] = {}
    for vector in vectors_in(Path(path), atoms):
        if found.setdefault(spelling(vector.name), vector) is not vector:
            raise InputError(f"{path}: the atom '{vector.name}' is there twice. Keep one.")
    return found


def _matrix(vectors: list[Vector], *, binary: bool) -> Floats:
    """The vectors as columns. Refuses a gap, a value out of range, and unequal lengths."""
    columns = [vector.values() for vector in vectors]
    for vector, values in zip(vectors, columns, strict=True):
        if len(values) != len(columns[0]) or not len(values):
            raise InputError(
                f"{vector.where(0)}: '{vector.name}' has {len(values)} values and "
                f"'{vectors[0].name}' {len(columns[0])}. Give each atom the same number, from 1."
            )
        allowed = (values == 0) | (values == 1) if binary else (values >= 0) & (values <= 1)
        if not allowed.all():
            index = int(allowed.argmin())
            value = "empty" if np.isnan(values[index]) else f"{values[index]:g}"
            raise InputError(
                f"{vector.where(index)}: '{vector.name}' is {value}. It must be "
                f"{'0 or 1' if binary else 'from 0 to 1'}."
            )
    return np.column_stack(columns)
