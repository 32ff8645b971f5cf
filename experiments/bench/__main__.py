"""Time every command and entry point beside its peers: `python -m experiments.bench [PART …]`.

MESH may name a Mesh binary, and CCPC a built clone of timhunter/ccpc. NATURAL_STORIES, UCL and SAP
may name the folders of those corpora.
"""

import importlib
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from experiments.bench.timing import Timing, peak_megabytes

PARTS = [
    "release",
    "commands",
    "calls",
    "figures",
    "training",
    "through_time",
    "reading",
    "stats",
    "settling",
    "worlds",
    "sweeps",
    "large",
    "entropy",
    "pcfg",
    "mcfg",
    "lm",
    "comparison",
]


def _round(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def _line(timing: Timing) -> str:
    peer = ""
    if timing.theirs is not None:
        ratio = timing.theirs / timing.ours
        peer = f"{timing.peer} {_round(timing.theirs)}: {ratio:,.{2 * (ratio < 10)}f} times"
    memory = f"{timing.megabytes:,.0f}" if timing.megabytes else ""
    cold = f"{_round(timing.cold)} {timing.unit}" if timing.cold else ""
    cells = timing.work, f"{_round(timing.ours)} {timing.unit}", cold, memory, peer, timing.target
    return f"| {' | '.join(cells)} |"


def _measure(part: str, scratch: Path) -> None:
    for timing in importlib.import_module(f"experiments.bench.{part}").timings(scratch):
        print(_line(replace(timing, megabytes=timing.megabytes or peak_megabytes())), flush=True)


def main(parts: list[str]) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"error: no part '{unknown.pop()}'. The parts are: {', '.join(PARTS)}.")
    print("| Work | Time | Cold | Peak MB | Peer | Target |\n|---|--:|--:|--:|---|---|", flush=True)
    fresh = multiprocessing.get_context("spawn")  # so that a part starts cold, with its own peak
    with tempfile.TemporaryDirectory() as scratch:
        for part in parts:
            with ProcessPoolExecutor(1, fresh) as process:
                process.submit(_measure, part, Path(scratch)).result()


if __name__ == "__main__":
    from experiments.bench import __main__ as importable  # a spawned process finds `_measure` there

    importable.main(sys.argv[1:] or PARTS)
