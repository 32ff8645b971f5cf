"""How far training is from its criterion."""

import math
from collections.abc import Mapping, Sequence

Point = Mapping[str, float]  # of the training curve


def training_state(
    curve: Sequence[Point], gap_closed: float, error_share: float | None
) -> tuple[str, float]:
    """The last check of `curve` in words, and the share of the way that it has come.

    The way leads from the first check to the criterion, on a logarithmic scale. `gap_closed` and
    `error_share` are that criterion.
    """

    def distance(point: Point) -> float:
        """The log of the factor by which the error has yet to fall."""
        excess = (1 - point["gap_closed"]) / max(1 - gap_closed, 1e-9)
        if error_share:
            excess = max(excess, point["error_share"] / error_share)
        return math.log(max(excess, 1))

    last = curve[-1]
    state = f"{last['gap_closed']:.1%} learnt (goal {100 * gap_closed:g}%)"
    if error_share:
        state = f"error {last['error_share']:.2%} (goal {100 * error_share:g}%)"
    share = 1 - distance(last) / max(distance(curve[0]), distance(last), 1e-9)
    return f"{last['sentences']:,} sentences, {state}", share
