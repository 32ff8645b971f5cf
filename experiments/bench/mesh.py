"""Mesh as a peer, on the network and sentences that simcomp exports."""

import os
import subprocess
from pathlib import Path

from experiments.bench.timing import best_of

BINARY = os.environ.get("MESH")


def seconds(exported: Path, hidden: int, *commands: str) -> float:
    """What `commands` add to the time that Mesh takes to load the network and the set."""
    with (exported / "sentences.set").open() as file:
        _, words, dimensions = file.readline().split()
    sizes = {"input": words, "hidden": hidden, "context": hidden, "output": dimensions}
    setup = [
        "createNetwork srn srn",
        *(f"createGroup {name} {size}" for name, size in sizes.items()),
        "set InputGroup input",
        "set OutputGroup output",
        *(f"set ActFunc {name} logistic\nattachBias {name}" for name in ("hidden", "output")),
        "set ErrFunc output sum_of_squares",
        *(f"createProjection {p}" for p in ("input hidden", "context hidden", "hidden output")),
        "createElmanProjection hidden context",
        "loadSet all sentences.set",
        "init",
        "loadWeights network.weights",
    ]

    def script(*lines: str) -> float:
        (exported / "bench.mesh").write_text("\n".join([*setup, *lines, "quit", ""]))
        call = [str(Path(str(BINARY)).resolve()), "bench.mesh"]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        return best_of(lambda: subprocess.run(call, cwd=exported, check=True, **quiet), 1)

    return script(*commands) - script()
