"""The columns of the table of words."""

from simcomp.core.units import Unit, per_nat

INFORMATION = ["s_syn", "dh_syn", "s_sem", "dh_sem"]
PREDICTORS = [*INFORMATION, "position"]
TIMES = ["time", "time_ideal"]
ONLINE = ["s_online", "dh_online", "erp_hidden", "erp_output"]
MEASURES = [*INFORMATION, *TIMES, "s_sem_exact", *ONLINE]
NUMERIC = ["position", "tokens", "possible", *MEASURES]


def scale(column: str, unit: Unit) -> float:
    """From nats to `unit`; 1 for a column that is no amount of information."""
    return per_nat(unit) if column.startswith(("s_", "dh_")) else 1.0
