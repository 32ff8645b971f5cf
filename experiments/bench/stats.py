"""Statistics on large tables: a regression beside bare pandas and NumPy, and a mixed model."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import simcomp
from experiments.bench.timing import Timing, best_of

ROWS = 1_500_000
PREDICTORS = ["surprisal", "entropy", "frequency", "length", "position"]
RUNS, ITEMS = 100, 200


def _reading_times(rng: np.random.Generator) -> pd.DataFrame:
    """As from a self-paced reading corpus, with measures at full precision."""
    table = pd.DataFrame(
        {
            "participant": np.arange(ROWS) // 10_000,
            "word": rng.choice(["the", "horse", "raced", "past,", "barn", "fell."], ROWS),
            "position": rng.integers(1, 30, ROWS),
            "length": rng.integers(1, 12, ROWS),
            **{name: rng.gamma(2, 3, ROWS) for name in PREDICTORS[:3]},
        }
    )
    return table.assign(rt=(300 + 5 * table["surprisal"] + rng.normal(0, 50, ROWS)).round())


def _bare_fit(path: Path) -> None:
    table = pd.read_csv(path)
    np.linalg.lstsq(table[PREDICTORS].assign(intercept=1.0), table["rt"])


def large_table(scratch: Path) -> Path:
    """A file of reading times in `scratch`, with the outcome `rt` and the `PREDICTORS`."""
    if not (path := scratch / "times.csv").exists():
        _reading_times(np.random.default_rng(0)).to_csv(path, index=False)
    return path


def timings(scratch: Path) -> Iterator[Timing]:
    """`regress_runs` on a table, and `contrasts`. `release` times the command on that table."""
    rng, path = np.random.default_rng(0), large_table(scratch)
    yield Timing(
        f"regress_runs, {ROWS:,} rows",
        best_of(lambda: simcomp.regress_runs(path, "rt", PREDICTORS)),
        peer="read_csv and lstsq",
        theirs=best_of(lambda: _bare_fit(path)),
        target="0.5 times",
    )

    cells = product(range(RUNS), range(ITEMS), "ab", "xy")
    trials = pd.DataFrame(cells, columns=["run", "item", "f", "g"])
    trials["y"] = rng.normal(size=len(trials))
    for term in (["run"], ["item"], ["run", "f"], ["item", "g"]):
        groups = trials.groupby(term).ngroup()
        trials["y"] += rng.normal(size=groups.nunique())[groups]
    yield Timing(
        f"contrasts, 2 × 2, {RUNS} runs of {ITEMS} items",
        best_of(lambda: simcomp.stats.contrasts(trials, "y", ["f", "g"])),
    )
