"""Each command at the usual size. Cold means that no kernel is compiled yet."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from experiments.bench import inputs
from experiments.bench.timing import Timing, command_cold_and_warm, default_run, time_command

COMMANDS = "run", "check", "regress", "read", "export", "parse", "compare"


def timings(scratch: Path) -> Iterator[Timing]:
    """`release` times the default run, and `pcfg`, `mcfg` and `lm` the other models' commands."""
    run = default_run(scratch)
    yield command_cold_and_warm("run, restaurant", "simcomp.run", "world=restaurant")
    reusing = "settling.threshold=0.2", f"reuse={run}"
    yield time_command("run, reusing the network", "simcomp.run", *reusing)
    yield command_cold_and_warm("check", "simcomp.check")
    yield command_cold_and_warm("regress, one run", "simcomp.regress", f"runs={run}")
    yield command_cold_and_warm("export", "simcomp.export", f"run={run}")

    sentences = pd.read_csv(run / "sentences.csv")["sentence"].tolist()
    read, file = ("simcomp.read", f"run={run}"), scratch / "input.csv"
    yield command_cold_and_warm("read, one sentence", *read, "sentence=heidi wins at chess")
    inputs.items(sentences, 40).to_csv(file, index=False)
    yield time_command("read, 40 items with contrasts", *read, f"sentences={file}")
    pd.DataFrame({"sentence": sentences}).to_csv(file, index=False)
    yield time_command("read, 13,556 sentences", *read, f"sentences={file}")
    (times := inputs.reading_times(sentences[::50])).to_csv(file, index=False)
    compare = "simcomp.compare", f"data={file}", "outcomes=rt", f"run={run}"
    yield command_cold_and_warm(f"compare, a run and {len(times):,} word means", *compare)

    helps = [time_command("", f"simcomp.{name}", "--help") for name in COMMANDS]
    slowest = max(helps, key=lambda timing: timing.ours)
    yield replace(slowest, work="--help, the slowest of seven")
