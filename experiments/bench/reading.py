"""The Python interface of a trained model, and its measures beside Mesh's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import simcomp
from experiments.bench import mesh
from experiments.bench.inputs import SENTENCE
from experiments.bench.timing import Timing, best_of, cold_and_warm, default_run, time_command


def _beside_mesh(run: Path, scratch: Path) -> Iterator[Timing]:
    """Every measure is computed anew, the world and language too, as Mesh computes its six."""
    model = simcomp.load(run)
    every = model.table("sentences")["sentence"]
    ours = best_of(lambda: simcomp.load(run).read(every))
    peer = {}
    if mesh.BINARY:
        time_command("", "simcomp.export", f"run={run}", f"hydra.run.dir={scratch / 'all'}")
        taken = mesh.seconds(scratch / "all", 120, "dssWriteWordInfo all info.csv")
        theirs = pd.read_csv(scratch / "all/info.csv")["Sonl"]
        assert np.allclose(theirs, model.read(every)["s_online"], atol=1e-4)
        peer = {"peer": "Mesh", "theirs": taken, "target": "100 times"}
    yield Timing("all measures for 13,556 sentences", ours, **peer)


def timings(scratch: Path) -> Iterator[Timing]:
    run = default_run(scratch)
    yield cold_and_warm("simcomp.load", lambda: simcomp.load(run))
    model, every = simcomp.load(run), pd.read_csv(run / "sentences.csv")["sentence"].tolist()
    yield cold_and_warm("read, one sentence", lambda: model.read(SENTENCE), "ms")
    yield cold_and_warm("infer, one sentence", lambda: model.infer(SENTENCE), "ms")
    yield cold_and_warm("trajectory", lambda: model.trajectory(SENTENCE), "ms")
    yield cold_and_warm("read, 13,556 sentences", lambda: model.read(every))
    yield cold_and_warm("infer, 13,556 sentences", lambda: model.infer(every))
    yield from _beside_mesh(run, scratch)
    novel = [f"{first} {sentence}" for first in model.vocabulary[:10] for sentence in every]
    yield Timing("read, 135,560 new sentences", best_of(lambda: model.read(novel), 1))
    yield Timing("infer, 135,560 new sentences", best_of(lambda: model.infer(novel), 1))
