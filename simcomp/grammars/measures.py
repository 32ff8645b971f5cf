"""The columns that every grammar gives."""

from collections.abc import Sequence

from simcomp.core.measure import Measure


def _first_fault(statuses: Sequence[str]) -> str:
    return next((status for status in statuses if status != "ok"), "ok")


def _listed(tokens: Sequence[object]) -> str | None:
    return " ".join(token for token in tokens if isinstance(token, str)) or None


MEASURES = (
    Measure("surprisal", "Surprisal", "−log P(word | the words before it)", information=True),
    Measure(
        "entropy",
        "Entropy",
        "The entropy of the complete derivation, given the words so far",
        information=True,
        combine="last",
    ),
    Measure(
        "entropy_drop",
        "Entropy drop",
        "The entropy before the word less that after it, which can be negative",
        information=True,
    ),
    Measure(
        "entropy_reduction",
        "Entropy reduction",
        "Hale's measure: the drop in entropy, or 0 if that is negative",
        information=True,
    ),
)
NOTES = (
    Measure(
        "status",
        "Status",
        "ok, unknown or ungrammatical; unscored for the words after either fault",
        combine=_first_fault,
    ),
    Measure(
        "read_as",
        "Read as",
        "The model's own tokens for the word, or what stood in for it",
        combine=_listed,
    ),
)
