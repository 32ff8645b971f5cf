"""The same commands under this code and under release 0.1.0, which git supplies."""

import io
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.bench import inputs, stats
from experiments.bench.pcfg import generate_grammar
from experiments.bench.timing import Timing, stages, time_python, timed_run

RELEASE, COMMIT = "0.1.0", "44da97c"
ROOT = Path(__file__).parents[2]
TOKENS = 345_000
LOAD = "import sys, simcomp; simcomp.load_treebank(sys.argv[1]).score(['w1'])"
LOAD_IN_RELEASE = """
import sys
from simcomp.pcfg import Parser, induce_grammar
from simcomp.pcfg.treebank import read_trees
Parser(induce_grammar(read_trees(sys.argv[1]))).score(["w1"])
"""


def _checkout(scratch: Path) -> str:
    archive = subprocess.check_output(["git", "archive", "--format=zip", COMMIT], cwd=ROOT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(scratch / RELEASE)
    return str(scratch / RELEASE)


def _beside(ours: Timing, theirs: Timing, work: str, target: str) -> Timing:
    peer = f"{RELEASE} ({theirs.megabytes:,.0f} MB)"
    return replace(ours, work=work, peer=peer, theirs=theirs.ours, target=target)


def timings(scratch: Path) -> Iterator[Timing]:
    """The default run, a treebank's grammar and a large regression."""
    old = _checkout(scratch)
    compiling = "-m", "simcomp.run", "world=restaurant", "train.max_sentences=100"
    time_python("", *compiling, PYTHONPATH=old)

    ours, folder = timed_run(scratch / "default", "reuse=false"), scratch / f"default-{RELEASE}"
    theirs = time_python("", "-m", "simcomp.run", f"hydra.run.dir={folder}", PYTHONPATH=old)
    yield _beside(ours, theirs, "the default run", "1.3 times")
    training = [stages(run)["training"] for run in (scratch / "default", folder)]
    yield Timing("its training", training[0], peer=RELEASE, theirs=training[1])

    trees = scratch / "trees.penn"
    inputs.write_treebank(trees, generate_grammar(45_000), TOKENS)
    ours = time_python("", "-c", LOAD, str(trees))
    theirs = time_python("", "-c", LOAD_IN_RELEASE, str(trees), PYTHONPATH=old)
    yield _beside(ours, theirs, f"a grammar from {TOKENS:,} tokens of trees", "4 times")

    columns = "outcomes=rt", f"predictors=[{','.join(stats.PREDICTORS)}]"
    regress = "-m", "simcomp.regress", f"runs={stats.large_table(scratch)}", *columns
    both = [time_python("", *regress, PYTHONPATH=str(code)) for code in (ROOT, old)]
    yield _beside(*both, f"regress, {stats.ROWS:,} rows", "1,000 MB")
