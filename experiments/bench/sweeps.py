"""Sweeps, and pooling many runs."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.bench.timing import Timing, default_run, time_command

SEEDS = 4


def _copies(run: Path, folder: Path, count: int) -> Path:
    """The tables of one run, as those of many seeds under five settings."""
    for number in range(count):
        (copy := folder / str(number)).mkdir(parents=True)
        shutil.copy(run / "words.csv", copy)
        summary = (run / "summary.json").read_text().replace('"seed": 0', f'"seed": {number}')
        hidden = f"hidden: {number % 5 + 1}"
        config = (run / "config.yaml").read_text().replace("hidden: 120", hidden)
        (copy / "summary.json").write_text(summary)
        (copy / "config.yaml").write_text(config)
    return folder


def timings(scratch: Path) -> Iterator[Timing]:
    """A sweep beside its runs one after another, and `regress` on 10 and on 100 runs."""
    settings = "simcomp.run", "world=restaurant", "reuse=false"
    sweep = time_command(f"sweep, {SEEDS} restaurant runs", *settings, f"seed=range({SEEDS})", "-m")
    alone = sum(time_command("", *settings, f"seed={seed}").ours for seed in range(SEEDS))
    yield replace(sweep, peer="one after another", theirs=alone)
    for count in (10, 100):
        folder = _copies(default_run(scratch), scratch / f"pool{count}", count)
        yield time_command(f"regress, {count} runs", "simcomp.regress", f"runs={folder}")
