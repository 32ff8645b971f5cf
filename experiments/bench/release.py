"""The same commands under this code and under release 0.1.0, which git supplies."""

import io
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from experiments.bench import inputs, stats
from experiments.bench.pcfg import generate_grammar
from experiments.bench.timing import Timing, stages, time_python, timed_run

RELEASE, COMMIT = "0.1.0", "44da97c"
ROOT = Path(__file__).parents[2]
TOKENS = 345_000
INDUCE = """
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


def _runs(old: str, folder: Path, *settings: str) -> tuple[Timing, Timing, Path]:
    """Our run in `folder`, the release's, and the folder of that."""
    theirs = folder.with_name(f"{folder.name}-{RELEASE}")
    arguments = "-m", "simcomp.run", *settings, f"hydra.run.dir={theirs}"
    return timed_run(folder, *settings), time_python("", *arguments, PYTHONPATH=old), theirs


def _stage(work: str, stage: str, ours: Path, theirs: Path, target: str) -> Timing:
    peer = {"peer": RELEASE, "theirs": stages(theirs)[stage], "target": target}
    return Timing(work, stages(ours)[stage], **peer)


def timings(scratch: Path) -> Iterator[Timing]:
    """The default run, semantic entropy, a treebank's grammar and a large regression."""
    old = _checkout(scratch)
    compiling = "-m", "simcomp.run", "world=restaurant", "train.max_sentences=100"
    time_python("", *compiling, PYTHONPATH=old)

    ours, theirs, folder = _runs(old, scratch / "default", "reuse=false")
    yield _beside(ours, theirs, "the default run", "1.3 times")
    yield _stage("its training", "training", scratch / "default", folder, "")

    trees = scratch / "trees.penn"
    inputs.write_treebank(trees, generate_grammar(45_000), TOKENS)
    both = [time_python("", "-c", INDUCE, str(trees), PYTHONPATH=str(code)) for code in (ROOT, old)]
    yield _beside(*both, f"a grammar from {TOKENS:,} tokens of trees", "4 times")

    regress = "-m", "simcomp.regress", *stats.large_regression(scratch)
    both = [time_python("", *regress, PYTHONPATH=str(code)) for code in (ROOT, old)]
    yield _beside(*both, f"regress, {stats.ROWS:,} rows", "1,000 MB")

    town = *inputs.town_settings(scratch, 33), "train.max_sentences=0"
    ours, theirs, folder = _runs(old, scratch / "town", *town)
    yield _beside(ours, theirs, "a run on 156,816 sentences, untrained", "")
    entropies = [pd.read_csv(run / "words.csv")["dh_sem"] for run in (scratch / "town", folder)]
    assert np.allclose(*entropies, rtol=0, atol=1e-6, equal_nan=True)
    yield _stage(
        "its measures, mostly semantic entropy", "measures", scratch / "town", folder, "3 times"
    )
