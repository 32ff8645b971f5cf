"""The one writer for tables."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.core.files.table import FORMULA
from simcomp.core.files.text import replacing

if TYPE_CHECKING:
    import pandas as pd


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _spelt(numbers: Floats) -> np.ndarray:
    """As pandas would write them. That is slow, so a value that recurs is spelt only once."""
    bits, places = np.unique(numbers.view(np.int64), return_inverse=True)  # -0.0 is not 0.0
    texts = ["" if math.isnan(value) else repr(value) for value in bits.view(float).tolist()]
    return np.array(texts, object)[places]


def write_table(frame: "pd.DataFrame", path: str | Path, separator: str = ",") -> None:
    """Write at full precision. Text that a spreadsheet would run gets a leading apostrophe."""
    cells = frame.rename(columns=_inert)
    for place, (_, column) in enumerate(frame.items()):
        if column.dtype == float:
            cells.isetitem(place, _spelt(column.to_numpy()))
        elif column.dtype.kind not in "biuf":  # neither truth values nor numbers
            cells.isetitem(place, column.map(_inert))
    with replacing(path) as scratch:
        cells.to_csv(scratch, sep=separator, index=False, lineterminator="\n")
