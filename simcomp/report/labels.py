"""What pages and figures call the columns of a table."""

import textwrap
from collections.abc import Iterable, Mapping

import pandas as pd

from simcomp.core.measure import Measure, axis_label
from simcomp.grammars import measures as of_grammars
from simcomp.lm import measures as of_language_models
from simcomp.network import measures as of_networks

Labels = Mapping[str, str] | None  # a caller's own names for columns, in place of the measures'

POSITION = Measure("position", "Position", "The word's place in its sentence, counted from 1")
_BUILT_IN = (*of_networks.MEASURES, *of_grammars.MEASURES, *of_language_models.MEASURES, POSITION)


def measures_named(columns: Iterable[str]) -> list[Measure]:
    """The built-in measures among these columns."""
    known = {measure.name: measure for measure in reversed(_BUILT_IN)}
    return [known[name] for name in columns if name in known]


def label(column: str, unit: str | None = None, labels: Labels = None, width: int = 0) -> str:
    """What a figure calls `column`, in lines of at most `width` letters if that is given."""
    text = (labels or {}).get(column) or axis_label(str(column), unit)
    return textwrap.fill(text, width) if width else text


def unit_of(table: pd.DataFrame) -> str | None:
    """The unit of information that a table from `read` states."""
    return str(table["unit"].iloc[0]) if "unit" in table and len(table) else None
