"""A measure: one column of a table of words, declared once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from simcomp.core.units import Unit, per_nat

Combine = Literal["sum", "first", "last"] | Callable[[Sequence[Any]], Any]

_DECLARED: dict[str, "Measure"] = {}


@dataclass(frozen=True)
class Measure:
    """What a column of a table of words means.

    Units, axis labels, the reports' glossary and the table in docs/measures.md all come from here.

    Args:
        name: The column, such as `s_sem`.
        label: What a figure calls it, such as "Semantic surprisal".
        definition: One line that says what it is.
        information: Whether it is an amount of information. A model computes that in nats, and
            `Model.read` converts it to the unit asked for.
        combine: How the values of a word's tokens become the word's value: their `sum`, the
            `first` or the `last`, or a function of the list of them.
    """

    name: str
    label: str
    definition: str
    information: bool = False
    combine: Combine = "sum"

    def __post_init__(self) -> None:
        _DECLARED.setdefault(self.name, self)

    def scale(self, unit: Unit) -> float:
        """The factor that takes a value as computed to one in `unit`."""
        return per_nat(unit) if self.information else 1.0


def axis_label(column: str, unit: str | None = None) -> str:
    """The label of the measure in `column`, with its unit. Any other column keeps its name."""
    measure = _DECLARED.get(column)
    if measure is None:
        return column
    return f"{measure.label} ({unit})" if unit and measure.information else measure.label
