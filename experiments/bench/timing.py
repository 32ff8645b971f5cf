"""Stopwatches, and the record of one measurement."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    work: str
    ours: float
    unit: str = "s"
    megabytes: float | None = None  # peak resident memory
    peer: str = ""
    theirs: float | None = None  # in the same unit
    target: str = ""


def best_of(call: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of some calls, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def time_command(work: str, *arguments: str, cold: bool = False, target: str = "") -> Timing:
    """`python -m ARGUMENTS` in a scratch folder. A cold start has no compiled kernels."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as log:
        environment = os.environ | ({"NUMBA_CACHE_DIR": scratch} if cold else {})
        # A child's peak memory counts its parent's, so a small process stands between them.
        command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", *arguments]
        done = subprocess.run(
            command, cwd=scratch, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        )
        if done.returncode:
            log.seek(0)
            raise RuntimeError(f"{' '.join(arguments)} failed:\n{log.read()}")
    seconds, peak = map(float, done.stdout.split())
    return Timing(work, seconds, megabytes=peak / _PER_MEGABYTE, target=target)


_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_megabytes() -> float:
    """Of this process so far."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _PER_MEGABYTE


def cold_and_warm(
    work: str, call: Callable[[], object], unit: str = "s", target: str = ""
) -> Iterator[Timing]:
    """The first call in this process, then the best of three more."""
    per_second = {"s": 1, "ms": 1e3}[unit]
    yield Timing(f"{work}, first call", per_second * best_of(call, 1), unit)
    yield Timing(f"{work}, later calls", per_second * best_of(call), unit, target=target)


def default_run(scratch: Path) -> Path:
    """The paper's model, trained once for all parts."""
    if not (folder := scratch / "default").exists():
        time_command("", "simcomp.run", "reuse=false", f"hydra.run.dir={folder}")
    return folder
