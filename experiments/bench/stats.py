"""Statistics on large tables: a regression beside bare pandas and NumPy, and a mixed model."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import simcomp
from experiments.bench.timing import Timing, best_of, time_command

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


def large_regression(scratch: Path) -> list[str]:
    """The settings of `regress` for a large table, which is written to `scratch`."""
    if not (path := scratch / "times.csv").exists():
        _reading_times(np.random.default_rng(0)).to_csv(path, index=False)
    return [f"runs={path}", "outcomes=rt", f"predictors=[{','.join(PREDICTORS)}]"]


def timings(scratch: Path) -> Iterator[Timing]:
    """`regress` on a table, as a command and from Python, and `contrasts`."""
    rng, path, settings = np.random.default_rng(0), scratch / "times.csv", large_regression(scratch)
    yield time_command(f"regress, {ROWS:,} rows", "simcomp.regress", *settings, target="1,000 MB")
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
