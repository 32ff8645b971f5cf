"""The commands at ten times the paper's size. A run trains for a fixed number of sentences."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.bench.inputs import town_settings
from experiments.bench.timing import Timing, stages, time_command, timed_run

SLOW = 4  # seconds, from which a stage is named


def _run(work: str, folder: Path, *settings: str) -> Timing:
    timing = timed_run(folder, *settings)
    slow = ", ".join(f"{stage} {s:.0f} s" for stage, s in stages(folder).items() if s > SLOW)
    return replace(timing, work=f"{work} ({slow})" if slow else work)


def timings(scratch: Path) -> Iterator[Timing]:
    """A wide network, a wide space, and a large world with a large language."""
    short = "train.max_sentences=10000"
    wide, deep = ("model.hidden=1200", short), ("space.dimensions=1500", short)
    yield _run("run, 1,200 hidden units, 10,000 trained", scratch / "wide", *wide)
    yield _run("run, 1,500 dimensions, 10,000 trained", scratch / "deep", *deep)
    town, size = town_settings(scratch, 33), "495 atoms and 156,816 sentences"
    yield time_command(f"check, {size}", "simcomp.check", *town)
    folder = scratch / "town"
    yield _run(f"run, {size}, untrained", folder, *town, "train.max_sentences=0")
    yield time_command("regress, that run", "simcomp.regress", f"runs={folder}")
    read = "simcomp.read", f"run={folder}", "sentence=p1 sings"
    yield time_command("read, one sentence with that run", *read)
