"""Stopwatches, and the record of one measurement."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    """How long some `work` took, and how long a peer took for it."""

    work: str
    ours: float
    unit: str = "s"
    megabytes: float | None = None  # peak resident memory
    peer: str = ""
    theirs: float | None = None  # in the same unit
    target: str = ""
    cold: float | None = None  # the first time, where that was measured apart


def best_of(call: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of some calls, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def time_python(work: str, *arguments: str, target: str = "", **variables: str) -> Timing:
    """`python ARGUMENTS` in a scratch folder, with these environment `variables`."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as log:
        # A child's peak memory counts its parent's, so a small process stands between them.
        command = [sys.executable, "-c", _MEASURE, sys.executable, *arguments]
        environment = os.environ | variables
        done = subprocess.run(
            command, cwd=scratch, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        )
        if done.returncode:
            log.seek(0)
            raise RuntimeError(f"{' '.join(arguments)} failed:\n{log.read()}")
    seconds, peak = map(float, done.stdout.split())
    return Timing(work, seconds, megabytes=peak / _PER_MEGABYTE, target=target)


def time_command(work: str, *arguments: str, target: str = "") -> Timing:
    """`python -m ARGUMENTS`."""
    return time_python(work, "-m", *arguments, target=target)


def command_cold_and_warm(work: str, *arguments: str) -> Timing:
    """The command with no kernel compiled, and again with those that it compiled."""
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (time_python(work, "-m", *arguments, NUMBA_CACHE_DIR=cache) for _ in range(2))
    return replace(warm, cold=cold.ours)


def peak_megabytes() -> float:
    """Of this process so far."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _PER_MEGABYTE


def cold_and_warm(
    work: str, call: Callable[[], object], unit: str = "s", repeats: int = 2
) -> Timing:
    """The first call in this process, then the best of some more."""
    per_second = {"s": 1, "ms": 1e3}[unit]
    cold, warm = best_of(call, 1), best_of(call, repeats)
    return Timing(work, per_second * warm, unit, cold=per_second * cold)


def timed_run(folder: Path, *settings: str) -> Timing:
    """A run that several parts use. It is made and timed once, with its kernels compiled."""
    record = folder.with_suffix(".json")
    if not record.exists():
        time_command("", "simcomp.run", "world=restaurant", "train.max_sentences=100")
        timing = time_command("", "simcomp.run", *settings, f"hydra.run.dir={folder}")
        record.write_text(json.dumps(asdict(timing)))
    return Timing(**json.loads(record.read_text()))


def default_run(scratch: Path) -> Path:
    """The folder of the paper's model."""
    timed_run(scratch / "default", "reuse=false")
    return scratch / "default"


def stages(folder: Path) -> dict[str, float]:
    """The seconds that each stage of a run took."""
    return json.loads((folder / "summary.json").read_text())["timings"]
