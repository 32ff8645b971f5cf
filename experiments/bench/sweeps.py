"""Sweeps, and pooling their runs."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.bench.timing import Timing, time_command

SEEDS, IN_TURN = 20, 4


def timings(scratch: Path) -> Iterator[Timing]:
    swept = "-m", f"seed=range({SEEDS})", "reuse=false", f"hydra.sweep.dir={scratch / 'sweep'}"
    sweep = time_command(f"sweep, {SEEDS} seeds", "simcomp.run", *swept, target="360 s")
    yield sweep
    runs = [scratch / "sweep" / str(seed) for seed in range(SEEDS)]
    alone = sum(time_command("", "simcomp.run", f"seed={seed}").ours for seed in range(IN_TURN))
    peer = {"peer": "one after another", "theirs": alone / IN_TURN, "target": "1.7 times"}
    yield replace(sweep, work="sweep, a run", ours=sweep.ours / SEEDS, **peer)

    for n in range(100):  # copies under other seeds and settings
        folder = scratch / "hundred" / str(n)
        folder.mkdir(parents=True)
        shutil.copy(runs[n % SEEDS] / "summary.json", folder)
        (folder / "words.csv").symlink_to(runs[n % SEEDS] / "words.csv")
        config = (runs[n % SEEDS] / "config.yaml").read_text()
        (folder / "config.yaml").write_text(
            config.replace("hidden: 120", f"hidden: {n // SEEDS + 1}")
        )
    yield time_command(f"regress, {SEEDS} runs", "simcomp.regress", f"runs={scratch / 'sweep'}")
    yield time_command(
        "regress, 100 runs", "simcomp.regress", f"runs={scratch / 'hundred'}", target="15 s"
    )
