"""Each command at the paper's size. Cold means that no kernel is compiled yet."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.bench.timing import Timing, default_run, time_command


def timings(scratch: Path) -> Iterator[Timing]:
    run = default_run(scratch)
    yield time_command("run, cold", "simcomp.run", cold=True, target="50 s, 1,500 MB")
    yield time_command("run", "simcomp.run", target="20 s, 1,500 MB")
    reusing = "settling.threshold=0.2", f"reuse={run}"
    yield time_command("run, reusing the network", "simcomp.run", *reusing)
    yield time_command("run, restaurant", "simcomp.run", "world=restaurant")
    yield time_command("check, cold", "simcomp.check", cold=True)
    yield time_command("check", "simcomp.check")
    yield time_command("regress, one run", "simcomp.regress", f"runs={run}")
    sentences = (run / "sentences.csv").read_text().splitlines()[1:]
    (scratch / "all.txt").write_text("\n".join(line.partition(",")[0] for line in sentences))
    read = "simcomp.read", f"run={run}"
    yield time_command("read, one sentence", *read, "sentence=heidi wins at chess")
    yield time_command("read, 13,556 sentences", *read, f"sentences={scratch / 'all.txt'}")
    yield time_command("export", "simcomp.export", f"run={run}")
    names = "run", "check", "regress", "read", "export", "parse"
    helps = [time_command("", f"simcomp.{name}", "--help") for name in names]
    slowest = max(helps, key=lambda timing: timing.ours)
    yield replace(slowest, work="--help, the slowest of six", target="0.5 s")
