"""Whole runs at ten times the paper's size, each trained for a fixed number of sentences."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.bench.inputs import town, town_talk
from experiments.bench.timing import Timing, time_command


def _run(work: str, folder: Path, *settings: str, target: str = "") -> Timing:
    timing = time_command(work, "simcomp.run", *settings, f"hydra.run.dir={folder}", target=target)
    stages = json.loads((folder / "summary.json").read_text())["timings"]
    slow = ", ".join(f"{stage} {seconds:.0f} s" for stage, seconds in stages.items() if seconds > 2)
    return replace(timing, work=f"{work} ({slow})")


def timings(scratch: Path) -> Iterator[Timing]:
    short = "train.max_sentences=50000"
    yield _run(
        "run, 1,200 hidden units, 50,000 trained", scratch / "wide", "model.hidden=1200", short
    )
    yield _run(
        "run, 1,500 dimensions, 50,000 trained", scratch / "deep", "space.dimensions=1500", short
    )
    own = []
    for group, text in (("world", town(33)), ("language", town_talk(33))):
        (scratch / group).write_text(text)
        own += [f"{group}=file", f"{group}.path={scratch / group}"]
    size, folder = "495 atoms and 156,816 sentences", scratch / "town"
    yield time_command(f"check, {size}", "simcomp.check", *own)
    trained = "train.max_sentences=1500000"
    yield _run(f"run, {size}, 1,500,000 trained", folder, *own, trained, target="4,000 MB")
    yield time_command("regress, that run", "simcomp.regress", f"runs={folder}")
    yield time_command(
        "read, one sentence with that run", "simcomp.read", f"run={folder}", "sentence=p1 sings"
    )
