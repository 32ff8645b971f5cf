"""The units of information."""

import math
from typing import Literal

from simcomp.errors import InputError

Unit = Literal["nats", "bits"]


def per_nat(unit: Unit) -> float:
    """How many of this `unit` make one nat."""
    if unit not in ("bits", "nats"):
        raise InputError(f"unit={unit}: it should be 'bits' or 'nats'.")
    return 1 / math.log(2) if unit == "bits" else 1.0
