"""Frank's Tables 2 to 4, to set beside ours."""

from simcomp.core.defaults import defaults

PAPER = "Stefan Frank's 'Sentence comprehension as mental simulation'"
TIMES, PREDICTORS = (defaults("regress")[key] for key in ("outcomes", "predictors"))
INFORMATION = [name for name in PREDICTORS if name != "position"]
CORRELATIONS = {
    ("s_syn", "dh_syn"): 0.95,
    ("s_syn", "s_sem"): 0.09,
    ("s_syn", "dh_sem"): 0.21,
    ("s_syn", "position"): -0.03,
    ("dh_syn", "s_sem"): 0.08,
    ("dh_syn", "dh_sem"): 0.21,
    ("dh_syn", "position"): -0.07,
    ("s_sem", "dh_sem"): 0.42,
    ("s_sem", "position"): 0.28,
    ("dh_sem", "position"): 0.13,
}
TABLE = {"time": "Table 3", "time_ideal": "Table 4"}
COEFFICIENT = {
    "time": {"s_sem": 0.04, "dh_sem": 0.64, "s_syn": 0.12, "position": 0.08, "dh_syn": 0.20},
    "time_ideal": {"s_sem": 0.50, "dh_sem": 4.66, "position": 0.30, "dh_syn": 0.34, "s_syn": 0.30},
}
R2_ADDED = {
    "time": {"s_sem": 0.310, "dh_sem": 0.082, "s_syn": 0.026, "position": 0.011, "dh_syn": 0.001},
    "time_ideal": {"s_sem": 0.758, "dh_sem": 0.075, "position": 0.003, "dh_syn": 0.001, "s_syn": 0},
}
