"""A user's table of human data, from a file or a DataFrame, under simcomp's column names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from simcomp.core.arrays import Floats, Ints
from simcomp.core.defaults import defaults
from simcomp.core.files import Table, read_table
from simcomp.errors import InputError, nearest

Source: TypeAlias = str | Path | pd.DataFrame
ROLES = list(defaults("compare")["columns"])  # the columns that say which word and who read it
# What corpora call their readers. Such a column is never used unasked, but a message suggests it.
PARTICIPANT_LIKE = [
    *("subject", "subj", "subject_id", "subj_nr"),
    *("participant_id", "workerid", "pp_nr"),
]


@dataclass(frozen=True)
class Data:
    """The rows of a table, and the file that they came from, if any.

    Attributes:
        table: The rows.
        file: The file, under the same column names.
    """

    table: pd.DataFrame
    file: Table | None = None

    @property
    def source(self) -> str:
        """What a message calls the whole table."""
        return str(self.file.path) if self.file else "the table"

    def where(self, row: int | np.integer) -> str:
        """What a message calls one row, counted from 0."""
        return self.file.where(int(row)) if self.file else f"row {row + 1} of the table"

    def numbers(self, name: str) -> Floats:
        """A column as numbers, with NaN for an empty cell."""
        if self.file:
            return self.file.numbers(name)
        column = self.table[name]
        values = pd.to_numeric(column, errors="coerce")
        if (wrong := values.isna() & column.notna() & column.ne("")).any():
            row = wrong.argmax()
            raise InputError(
                f"{self.where(row)}: '{column.iloc[row]}' in column '{name}' is not a number. "
                "Write it like 1234.5."
            )
        return values.to_numpy(float, na_value=np.nan)

    def counts(self, name: str) -> Ints:
        """A column of whole numbers that count from 1, such as `position`."""
        values = self.numbers(name)
        wrong = ~np.isfinite(values) | (values < 1) | (values != values.round())
        if wrong.any():
            row = wrong.argmax()
            raise InputError(
                f"{self.where(row)}: '{name}' is '{self.table[name].iloc[row]}'. "
                "It should be a whole number, counting from 1."
            )
        return values.clip(max=np.iinfo(np.int32).max).astype(np.int64)

    def labels(self, name: str, *, gaps: bool = False) -> pd.Categorical:
        """A column as text with single spaces, in Unicode's composed form.

        An empty cell is refused or, with `gaps`, is a missing value.
        """
        codes, distinct = pd.factorize(self.table[name])
        tidy = pd.Series([" ".join(str(label).split()) for label in distinct], dtype=str)
        tidy = tidy.str.normalize("NFC").replace("", None)
        labels = pd.Categorical(tidy).take(codes, allow_fill=True)
        if not gaps and labels.isna().any():
            raise InputError(
                f"{self.where(labels.isna().argmax())}: '{name}' is empty. Fill it in."
            )
        return labels

    def require(self, name: str, remedy: str = "", others: Sequence[str] = ()) -> None:
        """Refuse a table without that column, and suggest the nearest of its own and `others`."""
        if name not in self.table:
            hint = nearest(name, [*map(str, self.table.columns), *others])
            raise InputError(f"{self.source} has no column '{name}'.{hint} {remedy}".strip())


def read_data(
    source: Source,
    columns: Mapping[str, str | None] | None = None,
    needed: Sequence[str] = (),
    optional: Sequence[str] = (),
    context: str | None = None,
) -> Data:
    """Read a table, and give its columns the names in `ROLES`.

    A file's header is the line that names the needed columns, in any letter case. Its columns
    that are not asked for stay unread.

    Args:
        source: A DataFrame, or the path of a table.
        columns: The table's own name for any of `ROLES`, such as `{"participant": "subject"}`.
        needed: Columns of numbers that it must have.
        optional: Columns of numbers that it may have.
        context: A column of labels that it may have.
    """
    own = {role: name for role, name in (columns or {}).items() if name}
    if unknown := sorted(own.keys() - {*ROLES}):
        raise InputError(f"There is no columns.{unknown[0]}. Use any of: {', '.join(ROLES)}.")
    if isinstance(source, pd.DataFrame):
        if len(twice := source.columns[source.columns.duplicated()]):
            raise InputError(f"the table has two columns '{twice[0]}'. Keep one.")
        data = Data(source.reset_index(drop=True))
    else:
        data = _from_file(source, own, needed, optional, context)
    if data.table.empty:
        raise InputError(f"{data.source} has no rows.")
    data = _under_roles(data, own)
    for name in needed:
        data.require(name)
    return data


def _from_file(
    path: str | Path,
    own: dict[str, str],
    needed: Sequence[str],
    optional: Sequence[str],
    context: str | None,
) -> Data:
    labels = [*ROLES, *PARTICIPANT_LIKE, *own.values(), *([context] if context else [])]
    # A role that has another name in the file must not be looked for in its header.
    header = [name for name in [*needed, *own.values()] if name not in own] or [*own.values()]
    numeric = {*needed, *optional} - {*labels}
    file = read_table(path, header, [*optional, *labels], numeric=numeric, others=False)
    return Data(file.frame(list(numeric)), file)


def _under_roles(data: Data, own: dict[str, str]) -> Data:
    """The data with a column for each role in `own`, copied from the column that it names."""
    for role, name in own.items():
        data.require(name, f"Correct columns.{role}.")
    table = data.table.assign(**{role: data.table[name] for role, name in own.items()})
    # A column that is named for one role, such as a `text` that holds sentences, has no other.
    table = table.drop(columns=[name for name in {*own.values()} & {*ROLES} if name not in own])
    if data.file is None:
        return Data(table)
    columns = {name: data.file.columns[own.get(name, name)] for name in table}
    return Data(table, replace(data.file, columns=columns))
