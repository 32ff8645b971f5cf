"""What every grammar with probabilities has, whatever its rules look like."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from simcomp.core.units import Unit, per_nat
from simcomp.grammars.branching import Branching

MAX_WEIGHT = 1e300  # so that a category's weights have a sum
ROUNDING = 1e-9  # a sum of weights this close to 1 is not worth reporting


class WeightedGrammar(ABC):
    """A grammar whose derivations end, and have a finite entropy.

    Attributes:
        rules: Those with any weight, as probabilities that sum to 1 for each category.
        start: The start symbol.
        words: The vocabulary, sorted.
        rescaled: The former total of each category whose weights did not sum to 1.
        suffix: That of the file which `str(grammar)` gives.
    """

    rules: Sequence[Any]
    start: str
    words: list[str]
    rescaled: dict[str, float]
    suffix: ClassVar[str]
    _branching: Branching  # of the rules
    _entropies: dict[str, float]  # as `grenander` gives them

    def entropies(self, unit: Unit = "bits") -> dict[str, float]:
        """Grenander's entropy of a derivation from each category."""
        scale = per_nat(unit)
        return {name: nats * scale + 0.0 for name, nats in self._entropies.items()}  # never −0

    @cached_property
    def unreachable(self) -> list[str]:
        """The categories that no derivation from the start symbol uses."""
        reached = self._branching.reachable(self.start)
        return [name for name in self._entropies if name not in reached]

    @abstractmethod
    def __str__(self) -> str:
        """The text of a file that `load_grammar` reads back as the same grammar."""


def off_scale(totals: dict[str, float]) -> dict[str, float]:
    """Those of the categories' sums of weights that are not 1."""
    return {head: total for head, total in totals.items() if abs(total - 1) > ROUNDING}
