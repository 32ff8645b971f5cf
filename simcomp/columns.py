"""The columns of the table of words."""

import math
from typing import Literal

Unit = Literal["nats", "bits"]

INFORMATION = ["s_syn", "dh_syn", "s_sem", "dh_sem"]
PREDICTORS = [*INFORMATION, "position"]
TIMES = ["time", "time_ideal"]
ONLINE = ["s_online", "dh_online", "erp_hidden", "erp_output"]
MEASURES = [*INFORMATION, *TIMES, "s_sem_exact", *ONLINE]
PER_NAT = {"nats": 1.0, "bits": 1 / math.log(2)}


def scale(column: str, unit: Unit) -> float:
    """From nats to `unit`; 1 for a column that is no amount of information."""
    return PER_NAT[unit] if column.startswith(("s_", "dh_")) else 1.0
