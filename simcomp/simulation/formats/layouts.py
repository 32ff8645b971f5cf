"""The ways in which a file can hold a vector for each atom."""

import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.core.files import read_lines, read_matrix, read_named_rows
from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.simulation.formats.mesh_set import read_items

MESH_ITEM = re.compile(r'\s*(BeginItem\b|Item\s+")')
TOP = 50  # lines in which a Mesh set's first item is looked for
NUMBERED = re.compile(r"[^\d(]*\d+")  # V1 or "dim 2": how R and people label dimensions
MAX_BYTES = 2 * 10**9  # of an archive, unpacked: what a laptop's memory can spare


class Vector(NamedTuple):
    """An atom's name as written, a way to get its values, and where the value at an index is.

    Values are read only when asked for, since a table may have other columns, such as remarks.
    """

    name: str
    values: Callable[[], Floats]
    where: Callable[[int], str]


def spelling(name: str) -> str:
    """An atom's name as the notation writes it, without spaces around its arguments."""
    return re.sub(r"\s*([(),])\s*", r"\1", name)


def in_any_case(name: str) -> str:
    """What all ways to write an atom's name have in common."""
    return composed(spelling(name)).casefold()


def vectors_in(path: Path, atoms: Collection[str] = ()) -> list[Vector]:
    """The vectors in an `.npz`, a Mesh set of events, or a table.

    A table has a row for each atom if its rows start with names: with some of the `atoms`, where
    they are known. Otherwise it has a column for each.
    """
    if path.suffix.casefold() == ".npz":
        return _archive(path)
    if any(map(MESH_ITEM.match, islice(read_lines(path), TOP))):
        return _events(path)
    rows = read_named_rows(path)
    if rows and _are_atoms(rows.text("name"), atoms):
        values = np.column_stack([rows.numbers(name) for name in list(rows.columns)[1:]])
        named = enumerate(rows.text("name", gaps=False))
        return [_vector(name, values[row], rows.where(row)) for row, name in named]
    table = read_matrix(path)
    return [Vector(name, partial(table.numbers, name), table.where) for name in table.columns]


def _are_atoms(names: list[str], atoms: Collection[str]) -> bool:
    if atoms:
        return not set(map(in_any_case, names)).isdisjoint(map(in_any_case, atoms))
    return not all(map(NUMBERED.fullmatch, names))


def _vector(name: str, values: Floats, place: str | Path) -> Vector:
    return Vector(name, lambda: values, lambda index: f"{place}, value {index + 1}")


def _events(path: Path) -> list[Vector]:
    """Each item is named after an atom, whose vector is its target. The inputs mean nothing."""
    vectors = []
    for item in read_items(path):
        where = f"{path}, line {item.line}"
        target = item.targets[0] if len(item.targets) == 1 else None
        if not item.words or target is None:
            raise InputError(
                f"{where}: an event needs a name, one input and one target. Give a set of "
                "sentences as language.path."
            )
        vectors.append(_vector(" ".join(item.words), np.frombuffer(target), where))
    return vectors


def _archive(path: Path) -> list[Vector]:
    """An array for each atom, or else one of names and a matrix with a row or column for each."""
    arrays = _arrays(path)
    texts = [array for array in arrays.values() if array.dtype.kind in "US" and array.ndim == 1]
    numbers = {name: array for name, array in arrays.items() if array.dtype.kind in "biuf"}
    matrices = [array for array in numbers.values() if array.ndim == 2]
    if len(texts) == len(matrices) == 1:
        names = [
            name.decode(errors="replace") if isinstance(name, bytes) else name
            for name in texts[0].tolist()
        ]
        matrix = matrices[0].astype(float)
        if matrix.shape.count(len(names)) != 1:
            raise InputError(
                f"{path}: with {len(names)} names and a matrix of {len(matrix)} by "
                f"{matrix.shape[1]}, neither side is surely the atoms. Save an array for each atom."
            )
        rows = matrix if len(matrix) == len(names) else matrix.T
        return [_vector(name, row, path) for name, row in zip(names, rows, strict=True)]
    if not arrays or len(numbers) < len(arrays) or any(a.ndim != 1 for a in numbers.values()):
        raise InputError(
            f"{path}: needs an array of numbers for each atom, or one of names and one matrix. "
            "Save it with numpy.savez(FILE, atoms=NAMES, vectors=MATRIX)."
        )
    return [_vector(name, array.astype(float), path) for name, array in numbers.items()]


def _arrays(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path.expanduser()) as packed:
            if sum(member.file_size for member in packed.infolist()) > MAX_BYTES:
                raise MemoryError
        with np.load(path.expanduser(), allow_pickle=False) as archive:
            return {name: np.asarray(array) for name, array in archive.items()}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    except MemoryError:
        raise InputError(f"{path}: over {MAX_BYTES / 1e9:g} GB. Use fewer dimensions.") from None
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{path}: damaged, or holds Python objects, which are never loaded. Save it again "
            "with numpy.savez, and names as numpy.array(NAMES, dtype=str)."
        ) from None
