"""The entropy semiring, as complex numbers.

A probability p is held as p^(1 + iε) ≈ p + iε·p·ln p. Sums and products of these weights carry
Σ p·ln p beside Σ p, exactly to rounding, in a type that every library can compute with.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.complexfloating[Any, Any]]

EPSILON = 2.0**-50  # its square is lost in rounding, so the imaginary part never touches the real


def weight_of(p: Any) -> Any:
    """The weight of one rule or derivation with probability `p`, a number or an array."""
    return p * (1 + 1j * EPSILON * np.log(p))


def total_weight(entropy: Any) -> Any:
    """The weight of a whole distribution with this entropy, in nats."""
    return 1 - 1j * EPSILON * entropy


# H = ln Σp − Σ p·ln p / Σp
def entropy_of(weight: Any) -> float:
    """The entropy, in nats, of the choice among the derivations that `weight` sums."""
    return float(np.log(weight.real) - weight.imag / weight.real / EPSILON)
